select 'ops.page_offset(bigint, integer, integer)'::regprocedure;
select 'ops.console_attention(text, integer, integer)'::regprocedure;
select 'ops.console_outages(tstzrange)'::regprocedure;
select 'ops.console_spacecraft(text, tstzrange, boolean)'::regprocedure;
select 'ops.console_fleet(text, timestamptz, integer, boolean, integer, integer)'::regprocedure;
select 'ops.console_plan(uuid)'::regprocedure;
