select 'tgu.visibility_refresh_job'::regclass;
select 'tgu.request_refresh(text)'::regprocedure;
select 'tgu.apply_signals(jsonb)'::regprocedure;
select 'tgu.pass_window()'::regprocedure;
select 'tgu.claim_refreshes(text, integer)'::regprocedure;
select 'tgu.fetched_passes'::regtype;
