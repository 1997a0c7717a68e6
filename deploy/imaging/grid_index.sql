begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/grid_index: sqitch refuses two equal scripts.
