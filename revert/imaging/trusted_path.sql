begin;

create or replace procedure imaging.find_postgis()
language sql
begin atomic
  select set_config('search_path', format('pg_catalog, %s, pg_temp', e.extnamespace::regnamespace), true)
  from pg_extension e
  where e.extname = 'postgis';
end;

drop function imaging.search_path_risks;

commit;
