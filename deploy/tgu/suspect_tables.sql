begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/suspect_tables: sqitch refuses two equal scripts.
