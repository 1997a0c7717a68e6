begin;

commit;
-- DELETE THIS LINE at the first edit of ops/station_findings: sqitch refuses two equal scripts.
