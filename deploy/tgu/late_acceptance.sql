begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/late_acceptance: sqitch refuses two equal scripts.
