begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/planning_types: sqitch refuses two equal scripts.
