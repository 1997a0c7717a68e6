select 'tgu.follow_outage()'::regprocedure;
select 'tgu.declare_outage(text, timestamptz, timestamptz, text)'::regprocedure;
select 'tgu.lift_outage(bigint, text)'::regprocedure;
