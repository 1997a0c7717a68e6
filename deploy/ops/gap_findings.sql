begin;

commit;
-- DELETE THIS LINE at the first edit of ops/gap_findings: sqitch refuses two equal scripts.
