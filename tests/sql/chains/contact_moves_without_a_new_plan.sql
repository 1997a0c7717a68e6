begin;
select plan(4);

select test.planned_fleet();
select (test.plan_at('7h')).plan_id as id \gset
select test.store_chain('1', test.links('{1h,7h}')
  || (test.at('7h'), test.at('13h'), 'A', 'A', test.at('5h'), test.at('5h 8 min'))::tgu.link);

select results_eq($$select plan_id, contact_start, contact_end from test.plan_at('7h')$$,
  format($$values (%L::uuid, test.at('5h'), test.at('5h 8 min'))$$, :'id'), 'an early contact is stored in place');
select is(planned_contact_starts, array[test.at('1h'), test.at('5h')], 'and handed to the next rebuild')
from tgu.chain_inputs('1');

select sandbox.set_clock(test.at('5h'));
select results_eq($$select planned_starts, spent_starts from tgu.chain_inputs('1')$$,
  $$values ('{}'::timestamptz[], array[test.at('7h')])$$, 'once it has begun, the plan can no longer be issued');
update tgu.settings set max_upload_ahead = '3h';
select is(max_upload_ahead, '3h', 'the setting asks for a rebuild') from tgu.claim_rebuilds('pod', 1);

select * from finish();
rollback;
