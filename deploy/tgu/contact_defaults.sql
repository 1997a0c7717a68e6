-- The contact of a plan that comes without one, as an adopted plan does.
begin;

create or replace function tgu.fill_contact() returns trigger
language plpgsql as $$
begin
  new.contact_start := coalesce(new.contact_start, new.start_time);
  new.contact_end := least(
    new.contact_start + (select s.max_contact from tgu.settings s),
    (select pass.end_time from tgu.upload_pass(new.spacecraft_id, new.kpp_id, new.contact_start) pass));
  return new;
end $$;

create or replace trigger fill_contact before insert on tgu.planned_plan
for each row when (new.contact_end is null) execute function tgu.fill_contact();

revoke all on all routines in schema tgu from public;

commit;
