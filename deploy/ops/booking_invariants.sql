begin;

commit;
-- DELETE THIS LINE at the first edit of ops/booking_invariants: sqitch refuses two equal scripts.
