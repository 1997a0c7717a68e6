select 'tgu.queue_lookups()'::regprocedure;
select 'tgu.claim_lookups(text, integer)'::regprocedure;
select 'tgu.store_lookups(jsonb)'::regprocedure;
