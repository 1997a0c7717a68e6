begin;
select plan(2);

select test.planned_fleet(1, 2);
select test.recalculate('{7h,13h}', '1');
select tgu.request_rebuild('1'), tgu.request_rebuild('2');

select is(array(select key from tgu.claim_rebuilds('pod', 1)), '{2}', 'though it was asked for later');
select is(array(select key from tgu.claim_rebuilds('pod', 9)), '{1}', 'the other follows');

select * from finish();
rollback;
