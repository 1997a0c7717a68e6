begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/open_work: sqitch refuses two equal scripts.
