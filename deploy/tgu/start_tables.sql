begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/start_tables: sqitch refuses two equal scripts.
