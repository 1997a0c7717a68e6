select 'ops.spacecraft_of(text, text)'::regprocedure;
select 'ops.with_name(text, text)'::regprocedure;
