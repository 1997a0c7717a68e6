begin;

commit;
-- DELETE THIS LINE at the first edit of ops/opportunities: sqitch refuses two equal scripts.
