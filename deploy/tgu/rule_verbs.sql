begin;

commit;
-- DELETE THIS LINE at the first edit of tgu/rule_verbs: sqitch refuses two equal scripts.
