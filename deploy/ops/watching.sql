begin;

commit;
-- DELETE THIS LINE at the first edit of ops/watching: sqitch refuses two equal scripts.
