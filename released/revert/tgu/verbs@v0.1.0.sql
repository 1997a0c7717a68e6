begin;

drop function tgu.adopt_plan;
drop function tgu.withdraw_plan;
drop function tgu.rebase;
drop function tgu.resume_spacecraft;
drop function tgu.hold_spacecraft;

commit;
