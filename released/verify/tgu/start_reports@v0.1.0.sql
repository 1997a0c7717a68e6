select 'tgu.start_outcome(text)'::regprocedure;
select 'tgu.start_report'::regtype;
select 'tgu.report_starts(jsonb)'::regprocedure;
