begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/edges: sqitch refuses two equal scripts.
