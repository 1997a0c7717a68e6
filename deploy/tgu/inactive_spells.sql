-- Remembers when each spacecraft was out of the fleet, so that a report does not count that time against it.
begin;

create or replace function tgu.record_inactive_spell() returns trigger
language plpgsql as $$
declare
  v_from_now constant tstzmultirange := multirange(tstzrange(core.now(), null));
begin
  new.inactive_during := case
    when new.active then old.inactive_during - v_from_now
    else old.inactive_during + v_from_now
  end;
  return new;
end $$;

create or replace trigger record_inactive_spell before update of active on tgu.spacecraft_snapshot
for each row when (old.active <> new.active) execute function tgu.record_inactive_spell();

revoke all on all routines in schema tgu from public;

commit;
