begin;

commit;
-- DELETE THIS LINE at the first edit of core/job_kinds: sqitch refuses two equal scripts.
