begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/trusted_path: sqitch refuses two equal scripts.
