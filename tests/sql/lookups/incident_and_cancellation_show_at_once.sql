begin;
select plan(6);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue('UNAVAILABLE') as attempt \gset

select test.look_up('{7}', 'ACTIVE', 'no link');
select results_eq($$select kind, detail like '%instance 7. The instance has an incident: no link', left(remedy, 10)
  from ops.attention$$, $$values ('SILENT_ATTEMPT', true, '-- Resolve')$$, 'no guess is offered during an incident');

select sandbox.travel('2 s'), test.look_up(null, p_error => 'down');
select alike((select detail from ops.attention), '%no link%down.', 'a failed search forgets nothing');

select sandbox.travel('2 s');
select is(test.what_if($$select test.look_up('{7}')$$, 'select test.kinds()'), '{}', 'a resolved incident goes');

select test.look_up('{7}', 'TERMINATED');
select alike((select detail from ops.attention), '%The instance was cancelled.');
select alike((select remedy from ops.attention), '%<ACCEPTED or REJECTED>%');
select is((test.attempt(:'attempt')).status, 'STARTED', 'it may have sent its plan, so a person settles it');

select * from finish();
rollback;
