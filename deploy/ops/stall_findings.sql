begin;

commit;
-- DELETE THIS LINE at the first edit of ops/stall_findings: sqitch refuses two equal scripts.
