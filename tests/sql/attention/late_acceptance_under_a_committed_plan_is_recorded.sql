begin;
select plan(12);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue('UNAVAILABLE') as late \gset
select test.calmly_at('1h'), tgu.resolve_attempt(:'late', 'NOT_STARTED', 'I saw none');
select test.refetch('{1h, 2h, 8h, 14h}'), test.rebuild('2h', '8h', '14h');
select test.issue() as other \gset
-- No rebuild runs from here on, so each outcome leaves a gap.
\set statuses 'select array[(test.plan_at(''1h'')).status, (test.plan_at(''2h'')).status]::text || array_remove(test.kinds(), ''GAP'')::text'

select is(test.decide(:'late', 'ACCEPTED'), 'STALE');
select results_eq('select kind, detail, left(remedy, 2) from ops.attention where kind <> ''GAP''',
  format('values (%L, %L, %L)',
  'CONTRADICTING_DECISION', format(
    'ACCEPTED came for an attempt of 1 that was already FAILED. Plan %s is WAITING_DECISION at the same time.',
    (test.plan_at('2h')).plan_id), '--'));
select throws_like(format('select tgu.record_acceptance(%L, ''x'')', :'late'), '%is WAITING_DECISION%',
  'nothing is recorded over an open attempt');
select is(test.what_if(format('select test.decide(%L, ''REJECTED'')', :'other'), :'statuses'),
  '{ACCEPTED,SUPERSEDED}{}', 'if the other plan returns, it applies by itself');
select is(test.what_if(format(
  'select ops.dismiss_flag((select flag_id from core.flag), ''a test message''), test.decide(%L, ''REJECTED'')',
  :'other'), :'statuses'), '{EXPIRED,PLANNED}{}', 'unless it was dismissed');

select test.decide(:'other', 'ACCEPTED');
select is(test.what_if($$select tgu.withdraw_plan((test.plan_at('2h')).plan_id, 'x')$$, :'statuses'),
  '{ACCEPTED,REJECTED}{}', 'so it does if the other is withdrawn');
select throws_ok($$select test.paste('CONTRADICTING_DECISION', '<why>')$$, 'TG422', null, 'the remedy needs a note');

select test.paste('CONTRADICTING_DECISION');
select is(test.what_if('select', :'statuses'), '{ACCEPTED,REJECTED}{}', 'with one it withdraws the other');
select results_eq('select verb from core.operator_action where note = ''checked by phone'' order by action_id',
  '{record_acceptance, withdraw_plan}'::text[]);
select throws_ok(format('select tgu.record_acceptance(%L, ''x'')', :'late'), 'TG409', null, 'once');
select throws_ok('select tgu.record_acceptance(gen_random_uuid(), ''x'')', 'TG404');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
