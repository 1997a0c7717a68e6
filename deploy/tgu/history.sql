-- One insert per statement, not per row, which costs a tenth as much in a batch.
-- Nested loops are off because a plan made for one row would be kept for a thousand.
begin;

create or replace function tgu.record_new_plans() returns trigger
language plpgsql as $$
begin
  insert into tgu.status_change (plan_id, to_status, cause)
  select p.plan_id, p.status, p.cause from new_plans p;
  return null;
end $$;

create or replace function tgu.record_plan_changes() returns trigger
language plpgsql set enable_nestloop = off as $$
begin
  insert into tgu.status_change (plan_id, from_status, to_status, cause)
  select p.plan_id, was.status, p.status, p.cause
  from new_plans p join old_plans was using (plan_id)
  where p.status <> was.status;
  return null;
end $$;

create or replace function tgu.record_new_attempts() returns trigger
language plpgsql as $$
begin
  insert into tgu.status_change (plan_id, attempt_no, to_status, cause)
  select a.plan_id, a.attempt_no, a.status, a.cause from new_attempts a;
  return null;
end $$;

create or replace function tgu.record_attempt_changes() returns trigger
language plpgsql set enable_nestloop = off as $$
begin
  insert into tgu.status_change (plan_id, attempt_no, from_status, to_status, cause)
  select a.plan_id, a.attempt_no, was.status, a.status, a.cause
  from new_attempts a join old_attempts was using (attempt_id)
  where a.status <> was.status;
  return null;
end $$;

create or replace function tgu.forget_plan_history() returns trigger
language plpgsql as $$
begin
  delete from tgu.status_change c where c.plan_id = any (array(select p.plan_id from old_plans p));
  return null;
end $$;

create or replace trigger record_creation after insert on tgu.planned_plan
referencing new table as new_plans execute function tgu.record_new_plans();
create or replace trigger record_change after update on tgu.planned_plan
referencing old table as old_plans new table as new_plans execute function tgu.record_plan_changes();
create or replace trigger forget_history after delete on tgu.planned_plan
referencing old table as old_plans execute function tgu.forget_plan_history();

create or replace trigger record_creation after insert on tgu.plan_issue_attempt
referencing new table as new_attempts execute function tgu.record_new_attempts();
create or replace trigger record_change after update on tgu.plan_issue_attempt
referencing old table as old_attempts new table as new_attempts execute function tgu.record_attempt_changes();

revoke all on all routines in schema tgu from public;

commit;
