begin;

commit;
-- DELETE THIS LINE at the first edit of core/waiting_messages: sqitch refuses two equal scripts.
