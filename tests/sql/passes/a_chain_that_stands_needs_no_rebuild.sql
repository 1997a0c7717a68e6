begin;
select plan(16);

select test.planned_fleet();
select (test.state()).revision \gset

-- The state of the rebuild after these statements, and then a refresh with passes at these times.
create function pg_temp.after(p_starts interval[], p_first text default 'select') returns text
language sql
return test.what_if(format('%s; select test.refetch(%L)', p_first, p_starts), $$select (test.job('REBUILD')).status$$);

\set drifted '{1h 5 s,6h 59 min 30 s,13h 30 s,19h}'
select is(pg_temp.after(:'drifted'), 'DONE', 'passes that move within the tolerance need no rebuild');
select is(pg_temp.after('{1h,4h,7h,13h,19h,23h 59 min}'), 'DONE', 'nor do new ones that could add no plan');

select is(pg_temp.after('{1h,7h 31 s,13h,19h}'), 'PENDING', 'one that moves further does');
select is(pg_temp.after('{1h,7h,13h,18h}'), 'PENDING', 'so does the loss of the pass that ends the chain');
select is(pg_temp.after('{1h,7h,13h,19h,24h}'), 'PENDING', 'room for another plan');
select is(pg_temp.after('{30 min,1h,7h,13h,19h}'), 'PENDING', 'a pass that could start it sooner');
select is(pg_temp.after(:'drifted', $$update tgu.planned_plan set contact_end = contact_end - '1 min'::interval$$),
  'PENDING', 'a contact that could be longer');
select is(
  pg_temp.after(:'drifted', $$select tgu.set_spacecraft_rules('1', '4h'), test.rebuild('1h', '7h', '13h', '19h')$$),
  'PENDING', 'a plan outside the band, which another pass might mend');
select is(
  pg_temp.after(:'drifted',
    $$select tgu.declare_downtime('1', test.at('7h'), test.at('8h'), 'x'), test.rebuild('1h', '7h', '13h', '19h')$$),
  'PENDING', 'and a pass that is not usable');
select is(pg_temp.after(:'drifted', $$update core.job set status = 'FAILED', last_error = 'x' where kind = 'REBUILD'$$),
  'PENDING', 'a rebuild that has failed is tried again');

select $$select tgu.apply_decisions(jsonb_build_array(test.decision(attempt_id, 'ACCEPTED')))
  from tgu.claim_due_plans('pod', 1)$$ as accept \gset
select is(pg_temp.after('{30 min,1h,7h,13h,19h}', :'accept' || $$; select test.rebuild('7h', '13h', '19h')$$), 'DONE',
  'a chain that goes on from a committed plan stands');
select is(pg_temp.after(:'drifted', :'accept' || $$; select test.rebuild('13h', '19h')$$), 'PENDING',
  'one that leaves a gap after it does not');

select test.refetch(:'drifted');
select is(pass_starts[1], test.at('1h 5 s'), 'the passes of a chain that stands are stored')
from tgu.spacecraft_visibility_snapshot;
select cmp_ok((test.state()).revision, '>', :revision::bigint, 'and void a fleet job that is under way');

select tgu.set_station('A', 1), test.rebuild('1h', '7h', '13h', '19h');
select core.complete_jobs('FLEET', array(select key from core.claim_jobs('FLEET', 'pod', 1)));
select test.refetch('{1h,7h,13h,19h}');
select is((test.job('FLEET', 'fleet')).status, 'DONE', 'the fleet job need not run at once');
update core.job set updated_at = updated_at - interval '1h' where kind = 'FLEET';
select test.refetch(:'drifted');
select is((test.job('FLEET', 'fleet')).status, 'PENDING', 'but it still runs once an hour');

select * from finish();
rollback;
