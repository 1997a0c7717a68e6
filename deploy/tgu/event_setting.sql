begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/event_setting: sqitch refuses two equal scripts.
