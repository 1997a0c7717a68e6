begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/contact_defaults: sqitch refuses two equal scripts.
