begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/routes: sqitch refuses two equal scripts.
