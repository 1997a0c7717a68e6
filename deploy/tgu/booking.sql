begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/booking: sqitch refuses two equal scripts.
