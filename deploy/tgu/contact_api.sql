begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/contact_api: sqitch refuses two equal scripts.
