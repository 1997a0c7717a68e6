begin;

commit;
-- DELETE THIS LINE at the first edit of imaging/reworking: sqitch refuses two equal scripts.
