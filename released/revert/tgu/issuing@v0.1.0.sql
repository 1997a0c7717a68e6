begin;

drop function tgu.claim_plan;
drop function tgu.recover_claim;
drop function tgu.claim_due_plans;
drop function tgu.seconds_until_issue;
drop function tgu.open_attempts;
drop function tgu.start_order;
drop type tgu.start_order;
drop view tgu.next_issue;

commit;
