begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/station_tables: sqitch refuses two equal scripts.
