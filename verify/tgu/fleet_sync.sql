select 'tgu.platform'::regtype;
select 'tgu.queue_sync_if_due()'::regprocedure;
select 'tgu.request_sync()'::regprocedure;
select 'tgu.claim_syncs(text, integer)'::regprocedure;
select 'tgu.judge_platforms(jsonb)'::regprocedure;
select 'tgu.apply_fleet(uuid, jsonb)'::regprocedure;
select 'tgu.store_platforms(tgu.platform[], text[])'::regprocedure;
select 'tgu.follow_list(tgu.platform[], text[])'::regprocedure;
