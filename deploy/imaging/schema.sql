begin;

create schema imaging;
comment on schema imaging is 'Imaging requests, the routes that cover them, and the priority map.';
grant usage on schema imaging to tgu_reader, tgu_bridge;

create or replace procedure imaging.find_postgis()
language sql
begin atomic
  select set_config('search_path', format('pg_catalog, %s, pg_temp', e.extnamespace::regnamespace), true)
  from pg_extension e
  where e.extname = 'postgis';
end;
comment on procedure imaging.find_postgis is
  'For deploy scripts: puts PostGIS, wherever it lives, on this transaction''s search path, which functions then pin.';

create table imaging.settings (
  late_passport_window interval not null default '3 days'
    constraint late_passport_window_is_0_to_1_year check (late_passport_window between '0' and '1 year'),
  cell_size_degrees    double precision not null default 1
    constraint cell_size_is_a_quarter_to_90_degrees check (cell_size_degrees between 0.25 and 90)
);
create unique index settings_has_one_row on imaging.settings ((true));
insert into imaging.settings default values;

comment on table imaging.settings is 'One row. Change it with UPDATE; no restart is needed.';
comment on column imaging.settings.late_passport_window is
  'How long after its end a request still takes routes that were imaged in time.';
comment on column imaging.settings.cell_size_degrees is
  'The side of a grid cell, from the next imaging.rebuild_grid() on.';

create or replace trigger record_change after update on imaging.settings
for each row execute function core.record_settings_change();

revoke all on all routines in schema imaging from public;
grant select on imaging.settings to tgu_reader;
grant update on imaging.settings to tgu_operator;

commit;
