begin;

drop table tgu.status_change;
drop function tgu.attempt_may_become;
drop function tgu.plan_may_become;

commit;
