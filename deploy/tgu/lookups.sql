begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/lookups: sqitch refuses two equal scripts.
