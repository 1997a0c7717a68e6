begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/suspect_replies: sqitch refuses two equal scripts.
