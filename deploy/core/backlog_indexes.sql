begin;

commit;
-- DELETE THIS LINE at the first edit of core/backlog_indexes: sqitch refuses two equal scripts.
