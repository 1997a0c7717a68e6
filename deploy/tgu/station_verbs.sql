begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/station_verbs: sqitch refuses two equal scripts.
