begin;
select plan(2);
select test.start_imaging();

select test.request(name) from unnest('{unannounced,undone,miscredited,torn,lost}'::text[]) name;
savepoint healthy;
update imaging.request set status = 'EXPIRED' where name = 'unannounced';
update imaging.request set status = 'COMPLETED', completed_event_id = gen_random_uuid() where name = 'undone';
update imaging.request set remaining_km2 = remaining_km2 / 2 where name = 'miscredited';
delete from imaging.remaining_piece where request_id = test.request_id('torn');
delete from imaging.area_tile where request_id = test.request_id('lost');
select string_agg(b.invariant || ': ' || r.name, ', ' order by b.invariant, r.name) as found
from imaging.invariant_breaches b join imaging.request r on r.request_id::text = b.subject \gset
rollback to healthy;

select is(:'found'::text,
  'an ended request has its event: unannounced, an open request has tiles: lost, completed means covered: undone, '
  'credits add up: miscredited, history ends at the status: unannounced, history ends at the status: undone, '
  'pieces are counted: torn',
  'each kind of damage is reported');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
