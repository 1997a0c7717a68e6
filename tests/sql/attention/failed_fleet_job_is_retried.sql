begin;
select plan(2);

select test.two_on_one_antenna(), test.calmly_at('0h');
select tgu.store_fleet(test.lease('FLEET'), test.fleet_chain('1', '{7h,1h}'));

select results_eq('select kind, subject, detail from ops.attention', $$values ('FAILED_JOB', 'FLEET fleet',
  'Still trying: the chain of 1 is broken, or overlaps a committed plan')$$, 'with its cause');
select test.paste('FAILED_JOB'), tgu.store_fleet(test.lease('FLEET'), '[]');
select is(test.kinds(), '{}', 'a good run clears it');

select * from finish();
rollback;
