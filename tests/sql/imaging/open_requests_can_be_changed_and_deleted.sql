begin;
select plan(11);
select test.start_imaging();

select test.request('longer'), test.request('shorter'), test.request('deleted'), test.request('done', required => 1);
select imaging.delete_request(test.request_id('deleted')), imaging.delete_request(test.request_id('deleted'));
select test.route('r', test.strip(0, 1));

select is(imaging.change_request(test.request_id('longer'), ends_at => '2030-04-01Z'), 'ACTIVE',
  'the end can move out');
select is(imaging.change_request(test.request_id('shorter'), ends_at => '2030-03-01 11:30Z'), 'EXPIRED',
  'or into the past');
select is(test.status_events('shorter'), '{EXPIRED}', 'which is announced');
select throws_ok($$select imaging.change_request(test.request_id('longer'), '2030-02-01Z')$$, 'TG422', null,
  'but not before the beginning');
select throws_ok($$select imaging.change_request(test.request_id('done'), '2030-04-01Z')$$, 'TG409', null,
  'a completed request cannot be changed');
select throws_ok($$select imaging.delete_request(test.request_id('done'))$$, 'TG409', null, 'or deleted');
select throws_ok($$select imaging.delete_request(test.request_id('nope'))$$, 'TG404', null, 'an unknown id is named');

select test.tick_requests('10 days');
select is(test.progress('longer'), 'ACTIVE 50', 'the new end holds');
select is(test.progress('deleted'), 'DELETED 0', 'a deleted request is kept, earns nothing and never expires');
select is(test.status_events('deleted'), '{}', 'and sends nothing');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
