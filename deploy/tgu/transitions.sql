begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/transitions: sqitch refuses two equal scripts.
