select 'tgu.outage_in_force'::regclass;
select 'tgu.usable_parts(text, timestamptz, timestamptz)'::regprocedure;
select 'tgu.upload_pass(text, text, timestamptz)'::regprocedure;
select 'tgu.review_committed_plans(text[])'::regprocedure;
