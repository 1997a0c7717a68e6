begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/contacts: sqitch refuses two equal scripts.
