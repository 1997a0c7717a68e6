begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/opportunities: sqitch refuses two equal scripts.
