begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/reissuing: sqitch refuses two equal scripts.
