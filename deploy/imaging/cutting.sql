begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/cutting: sqitch refuses two equal scripts.
