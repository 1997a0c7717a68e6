begin;

drop function tgu.store_lookups, tgu.claim_lookups, tgu.queue_lookups;

commit;
