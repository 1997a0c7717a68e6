select 'tgu.settlement'::regtype;
select 'tgu.advance_attempts(uuid[], tgu.attempt_status, text)'::regprocedure;
select 'tgu.promote_next_plans(text[])'::regprocedure;
select 'tgu.settle_attempts(tgu.settlement[], text)'::regprocedure;
select 'tgu.cutoff(timestamptz)'::regprocedure;
