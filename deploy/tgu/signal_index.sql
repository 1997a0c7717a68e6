begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/signal_index: sqitch refuses two equal scripts.
