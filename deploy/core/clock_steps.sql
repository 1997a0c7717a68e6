begin;

commit;
-- DELETE THIS LINE at the first edit of core/clock_steps: sqitch refuses two equal scripts.
