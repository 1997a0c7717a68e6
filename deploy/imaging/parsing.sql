begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/parsing: sqitch refuses two equal scripts.
