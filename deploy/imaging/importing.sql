begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/importing: sqitch refuses two equal scripts.
