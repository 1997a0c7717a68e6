begin;

drop function core.confirm_events;
drop function core.drop_events;
drop function core.claim_events;
drop function core.publish;
drop type core.event;

commit;
