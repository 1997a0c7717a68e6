begin;
select plan(1);

select test.planned_fleet();
select count(*) from tgu.claim_due_plans('frozen-pod', 1);
select test.calmly_at('10 min');
select matches((select detail from ops.attention where kind = 'AMBIGUOUS_START'),
  'pod frozen-pod never reported, and may still send', 'a start without a report warns of its pod');

select * from finish();
rollback;
