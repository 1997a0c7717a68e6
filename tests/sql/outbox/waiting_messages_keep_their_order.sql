begin;
select plan(6);

select core.store_waiting_messages('routes', 't', '{0,0,0}', '{1,2,3}', '{k,k,k}', '{a1,b1,a2}', '{a,b,a}')
from generate_series(1, 2);
select is(core.waiting_keys('routes', '{a,c}'), '{a}', 'a new message waits only behind one with its key');

create temp table claimed as select * from core.claim_waiting_messages('routes', 10);
select is(array(select encode(value, 'escape') from claimed), '{a1,b1,a2}', 'a claim has each once, in order');

select core.store_waiting_messages('routes', 't', '{0}', '{4}', '{k}', '{a3}', '{a}');
select is_empty($$select * from core.claim_waiting_messages('routes', 10)$$, 'no other pod overtakes a leased one');

select core.settle_waiting_messages(
  array(select message_id from claimed where value <> 'a2'), array(select message_id from claimed where value = 'a2'));
select is(array(select encode(value, 'escape') from core.claim_waiting_messages('routes', 10)), '{a2,a3}',
  'what is not finished comes again');
update core.waiting_message set retry_at = retry_at - interval '31 seconds';
select is(array(select encode(value, 'escape') from core.claim_waiting_messages('routes', 10)), '{a2,a3}',
  'also if its pod has died');
select is_empty($$select * from core.claim_waiting_messages('signals', 10)$$, 'and only to its own role');

select * from finish();
rollback;
