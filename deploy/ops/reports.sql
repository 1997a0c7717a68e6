begin;

commit;
-- DELETE THIS LINE at the first edit of ops/reports: sqitch refuses two equal scripts.
