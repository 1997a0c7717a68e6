begin;
select plan(2);

select test.two_on_one_antenna();

select results_eq('select spacecraft_id, contact_start, contact_end from tgu.contacts limit 2',
  $$values ('1', test.at('1h'), test.at('1h 10 min')), ('2', test.at('2h'), test.at('2h 10 min'))$$, 'in order');
select results_eq('select contacts, peak, peak_at, percent_busy from tgu.station_load',
  $$values (4::bigint, 1, test.at('1h'), 3.0)$$, 'four times 12 minutes are 3% of a day');

select * from finish();
rollback;
