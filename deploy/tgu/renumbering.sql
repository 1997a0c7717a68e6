begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/renumbering: sqitch refuses two equal scripts.
