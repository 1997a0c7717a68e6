begin;

drop view ops.reply_finding;

commit;
