select 'core.event'::regtype;
select 'core.publish(core.event[])'::regprocedure;
select 'core.claim_events(text, integer)'::regprocedure;
select 'core.drop_events(text[], bigint[])'::regprocedure;
select 'core.confirm_events(text[], uuid[], bigint[])'::regprocedure;
select 'core.streams_in_turn(integer)'::regprocedure;
select 'core.publish_at_commit(core.event[])'::regprocedure;
