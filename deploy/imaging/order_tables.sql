begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/order_tables: sqitch refuses two equal scripts.
