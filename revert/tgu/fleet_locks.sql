begin;

drop function tgu.resume_replans;
drop function tgu.replan_when_free;
drop function tgu.lock_available_spacecraft;

commit;
