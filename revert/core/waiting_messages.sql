begin;

drop function core.settle_waiting_messages;
drop function core.claim_waiting_messages;
drop function core.store_waiting_messages;
drop function core.waiting_keys;

commit;
