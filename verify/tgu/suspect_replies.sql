select 'tgu.fleet_shortfall(integer, integer, integer)'::regprocedure;
select 'tgu.pass_shortfall(timestamptz[], timestamptz[], timestamptz[], timestamptz[])'::regprocedure;
select 'tgu.doubt_reply(text, text, text[], timestamptz[], timestamptz[])'::regprocedure;
select 'tgu.mark_confirmed()'::regprocedure;
select 'tgu.confirm_reply(bigint, text)'::regprocedure;
select 'tgu.confirm_passes(bigint, text)'::regprocedure;
