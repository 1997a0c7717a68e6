begin;

drop function tgu.request_rebuild;
drop function tgu.replan;
drop function tgu.lock_attempts;
drop function tgu.lock_plan;
drop function tgu.lock_known_spacecraft;
drop function tgu.lock_free_spacecraft;
drop function tgu.lock_spacecraft;

commit;
