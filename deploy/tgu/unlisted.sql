begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/unlisted: sqitch refuses two equal scripts.
