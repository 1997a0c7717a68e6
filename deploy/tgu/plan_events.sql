begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/plan_events: sqitch refuses two equal scripts.
