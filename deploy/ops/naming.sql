begin;

commit;
-- DELETE THIS LINE at the first edit of ops/naming: sqitch refuses two equal scripts.
