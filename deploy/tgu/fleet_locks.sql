begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/fleet_locks: sqitch refuses two equal scripts.
