begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/rules: sqitch refuses two equal scripts.
