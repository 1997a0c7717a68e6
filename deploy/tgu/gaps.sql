begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/gaps: sqitch refuses two equal scripts.
