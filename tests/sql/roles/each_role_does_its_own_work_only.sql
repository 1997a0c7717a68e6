begin;
select plan(1);

select test.planned_fleet();
create function pg_temp.who_may(p_statement text) returns text language plpgsql as $$
declare
  v_role    text;
  v_allowed text[];
begin
  foreach v_role in array '{reader,operator,bridge}'::text[] loop
    begin
      execute format('set local role %I; %s', 'tgu_' || v_role, p_statement);
      raise sqlstate 'TG000';
    exception
      when insufficient_privilege then null;
      when sqlstate 'TG000' or sqlstate 'TG404' or sqlstate 'TG409' then v_allowed := v_allowed || v_role;
    end;
  end loop;
  return coalesce(array_to_string(v_allowed, ' '), 'nobody');
end $$;

select is_empty($$
  select statement, pg_temp.who_may(statement) from (values
    ('reader operator', array(
      select format('select count(v.*) from %s v', oid::regclass) from pg_class
      where relkind = 'v' and relnamespace::regnamespace::text in ('tgu',
        'imaging') or oid = 'ops.attention'::regclass)),
    ('reader operator bridge', '{select ops.metrics(), select ops.overview(), select ops.diagnosis()}'),
    ('operator', array[
      'update tgu.settings set issuing_enabled = false', 'select tgu.hold_spacecraft(''1'', ''x'')',
      'select tgu.resume_spacecraft(''1'')', 'select tgu.withdraw_plan(gen_random_uuid(), ''x'')',
      'select tgu.adopt_plan(gen_random_uuid(), ''9'', now(), now(), ''A'', ''x'')',
      'select tgu.resolve_attempt(gen_random_uuid(), ''STARTED'', ''x'')',
      'select tgu.declare_outage(''A'', null, null, ''x'')', 'select tgu.lift_outage(1)', 'select ops.refresh_fleet()',
      'select ops.retry_job(''SYNC'', ''fleet'')', 'select ops.retry_jobs(''SYNC'')', 'select ops.retry_event(1)',
      'select ops.discard_event(1, ''x'')', 'select ops.dismiss_dead_letter(1, ''x'')',
        'select ops.dismiss_flag(1, ''x'')',
      'select ops.dismiss_dead_letters(''t'', 1, ''x'')', 'select ops.enable_issuing(''x'')',
      'select imaging.retract_route(''r'', ''x'')']),
    ('bridge', array[
      'select tgu.claim_due_plans(''p'', 1)', 'select tgu.report_starts(''[]'')', 'select tgu.store_chains(''[]'')',
      'select core.claim_events(''p'', 1)', 'select ops.report_pod(''p'', ''{}'')']),
    ('nobody', array[
      'delete from core.operator_action', 'update tgu.planned_plan set cause = ''x''', 'delete from tgu.settings',
      'select core.record_action(''x'', ''y'')', 'select ops.revive_jobs(''SYNC'', null)', 'table pgmq.q_tgu_sync',
      'create table ops.mine ()'])
  ) expected (roles, statements), unnest(statements) statement
  where pg_temp.who_may(statement) <> roles$$, 'each statement is open to exactly the roles that need it');

select * from finish();
rollback;
