begin;

commit;
-- DELETE THIS LINE at the first edit of ops/reply_findings: sqitch refuses two equal scripts.
