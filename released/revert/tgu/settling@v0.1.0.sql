begin;

drop function tgu.settle_attempts;
drop function tgu.promote_next_plans;
drop function tgu.advance_attempts;
drop type tgu.settlement;

commit;
