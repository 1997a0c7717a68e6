begin;

commit;
-- DELETE THIS LINE at the first edit of ops/stapi_search: sqitch refuses two equal scripts.
