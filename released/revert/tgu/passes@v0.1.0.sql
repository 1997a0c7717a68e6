begin;

drop function tgu.review_committed_plans;
drop function tgu.upload_pass;
drop function tgu.usable_parts;
drop view tgu.outage_in_force;

commit;
