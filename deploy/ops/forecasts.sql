begin;

commit;
-- DELETE THIS LINE at the first edit of ops/forecasts: sqitch refuses two equal scripts.
