begin;
select plan(2);

select test.planned_fleet();
select test.issue();

-- Forces a row into each status, tries every other, and lists those that the database lets through.
create function pg_temp.allowed(p_table text, p_type text, p_row text, p_also text) returns setof text
language plpgsql as $$
declare
  v_move  constant text := 'update %1$s set status = %4$L, ' || p_also || ' where %2$s';
  v_all   text[];
  v_from  text;
  v_to    text;
  v_legal text;
begin
  execute format('select enum_range(null::%s)::text[]', p_type) into v_all;
  foreach v_from in array v_all loop
    set local session_replication_role = replica;
    execute format(v_move, p_table, p_row, null, v_from);
    set local session_replication_role = origin;
    v_legal := v_from || ':';
    foreach v_to in array array_remove(v_all, v_from) loop
      begin
        v_legal := v_legal || test.what_if(format(v_move, p_table, p_row, null, v_to),
          format('select %L', ' ' || v_to));
      exception when check_violation then null;
      end;
    end loop;
    return next v_legal;
  end loop;
end $$;

select set_eq($q$select pg_temp.allowed('tgu.planned_plan', 'tgu.plan_status', $$start_time = test.at('1h')$$,
  'accepted_at = now()')$q$, array[
  'PLANNED: ISSUING ACCEPTED SUPERSEDED EXPIRED',
  'SUPERSEDED: PLANNED ACCEPTED',
  'ISSUING: PLANNED WAITING_DECISION START_AMBIGUOUS ACCEPTED SUPERSEDED EXPIRED',
  'START_AMBIGUOUS: PLANNED WAITING_DECISION ACCEPTED SUPERSEDED EXPIRED',
  'WAITING_DECISION: PLANNED ACCEPTED SUPERSEDED EXPIRED',
  'ACCEPTED: PLANNED REJECTED', 'REJECTED: ACCEPTED', 'EXPIRED: ACCEPTED'], 'of plans');
select set_eq($q$select pg_temp.allowed('tgu.plan_issue_attempt', 'tgu.attempt_status', 'true',
  $$finished_at = case when %4$L in ('ACCEPTED', 'REJECTED', 'FAILED') then now() end$$)$q$, array[
  'STARTING: STARTED AMBIGUOUS ACCEPTED REJECTED FAILED',
  'AMBIGUOUS: STARTED ACCEPTED REJECTED FAILED',
  'STARTED: ACCEPTED REJECTED FAILED', 'ACCEPTED:', 'REJECTED: ACCEPTED', 'FAILED: ACCEPTED'], 'of attempts');

select * from finish();
rollback;
