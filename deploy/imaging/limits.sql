begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/limits: sqitch refuses two equal scripts.
