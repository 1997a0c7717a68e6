begin;

commit;
-- DELETE THIS LINE at the first edit of core/failing_since: sqitch refuses two equal scripts.
