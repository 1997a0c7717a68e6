begin;

commit;
-- DELETE THIS LINE at the first edit of ops/imaging_findings: sqitch refuses two equal scripts.
