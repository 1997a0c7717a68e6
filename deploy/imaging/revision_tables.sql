begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/revision_tables: sqitch refuses two equal scripts.
