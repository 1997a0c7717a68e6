begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/forecast_tables: sqitch refuses two equal scripts.
