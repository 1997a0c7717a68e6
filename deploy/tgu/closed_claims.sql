begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/closed_claims: sqitch refuses two equal scripts.
