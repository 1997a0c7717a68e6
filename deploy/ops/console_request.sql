begin;

commit;
-- DELETE THIS LINE at the first edit of ops/console_request: sqitch refuses two equal scripts.
