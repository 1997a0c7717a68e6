begin;

commit;
-- DELETE THIS LINE at the first edit of ops/watch_tables: sqitch refuses two equal scripts.
