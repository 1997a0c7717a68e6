begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/advancing: sqitch refuses two equal scripts.
