begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/fleet_job: sqitch refuses two equal scripts.
