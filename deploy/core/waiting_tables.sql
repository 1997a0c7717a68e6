begin;

commit;
-- DELETE THIS LINE at the first edit of core/waiting_tables: sqitch refuses two equal scripts.
