begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/postponed_replans: sqitch refuses two equal scripts.
