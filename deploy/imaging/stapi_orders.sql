begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/stapi_orders: sqitch refuses two equal scripts.
