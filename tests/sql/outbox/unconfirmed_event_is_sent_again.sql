begin;
select plan(2);

select core.publish(array[('a', 't', 'k', 'v', null)]::core.event[]);
select lease, event_id from core.claim_events('dead pod', 9) \gset
select sandbox.travel('301 s');

select is(array(select value from core.claim_events('pod', 9)), '{v}', 'another pod takes it over');

select core.confirm_events('{a}', array[:'lease'::uuid], array[:event_id]);
select is(array(select value from core.outbox), '{v}', 'only the holder of the lease may settle it');

select * from finish();
rollback;
