begin;

create or replace function tgu.record_plan_change() returns trigger
language plpgsql as $$
begin
  insert into tgu.status_change (plan_id, from_status, to_status, cause)
  values (new.plan_id, old.status, new.status, new.cause);
  return null;
end $$;

create or replace function tgu.record_attempt_change() returns trigger
language plpgsql as $$
begin
  insert into tgu.status_change (plan_id, attempt_no, from_status, to_status, cause)
  values (new.plan_id, new.attempt_no, old.status, new.status, new.cause);
  return null;
end $$;

create or replace function tgu.forget_plan_history() returns trigger
language plpgsql as $$
begin
  delete from tgu.status_change c where c.plan_id = old.plan_id;
  return null;
end $$;

create or replace trigger record_creation after insert on tgu.planned_plan
for each row execute function tgu.record_plan_change();
create or replace trigger record_change after update of status on tgu.planned_plan
for each row when (old.status <> new.status) execute function tgu.record_plan_change();
create or replace trigger forget_history after delete on tgu.planned_plan
for each row execute function tgu.forget_plan_history();

create or replace trigger record_creation after insert on tgu.plan_issue_attempt
for each row execute function tgu.record_attempt_change();
create or replace trigger record_change after update of status on tgu.plan_issue_attempt
for each row when (old.status <> new.status) execute function tgu.record_attempt_change();

revoke all on all routines in schema tgu from public;

commit;
