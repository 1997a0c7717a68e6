begin;
select plan(10);

select test.planned_fleet();
select (test.plan_at('1h')).plan_id as id \gset
create function pg_temp.refusal(p_before text) returns text language plpgsql as $$
begin
  execute p_before;
  perform tgu.reissue_plan((test.plan_at('1h')).plan_id, 'lost');
  return null;
exception when sqlstate 'TG409' then
  return sqlerrm;
end $$;

select matches(pg_temp.refusal('select'), 'is PLANNED, not ACCEPTED', 'it must be accepted');
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');
select matches(pg_temp.refusal($$select sandbox.set_clock(test.at('1h'))$$), 'its contact began', 'and not started');
select matches(pg_temp.refusal($$select tgu.declare_outage('A', null, null, 'x')$$), 'the station is out', 'on its pass');
select matches(pg_temp.refusal($$select tgu.claim_plan((test.plan_at('7h')).plan_id, 'pod')$$), 'is open',
  'with no attempt in its way');
select throws_ok(format($$select tgu.reissue_plan(%L, '')$$, :'id'), 'TG422', null, 'and have a note');

select sandbox.set_clock(test.at('10 min')), tgu.reissue_plan(:'id', 'the upload was lost');
select results_eq($$select planned_starts[1], first_is_reopened, committed_end from tgu.chain_inputs('1')$$,
  $$values (test.at('1h'), true, null::timestamptz)$$, 'the rebuild keeps it');
select is_empty('select * from ops.check_invariants()', 'it may wait with an accepted attempt');
select test.rebuild('1h', '7h', '13h', '19h');
select test.issue() as attempt \gset
select results_eq(format('select plan_id, attempt_no from test.attempt(%L)', :'attempt'),
  format('values (%L::uuid, 2)', :'id'), 'it goes out at once, under its own id');
select test.decide(:'attempt', 'ACCEPTED');
select is((test.state()).current_base_plan_id, :'id', 'and is the base again');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
