begin;

commit;
-- DELETE THIS LINE at the first edit of ops/forecast_findings: sqitch refuses two equal scripts.
