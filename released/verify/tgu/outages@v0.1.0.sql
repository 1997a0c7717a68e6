select 'tgu.follow_outage(tgu.station_outage, text)'::regprocedure;
select 'tgu.declare_outage(text, timestamptz, timestamptz, text)'::regprocedure;
select 'tgu.lift_outage(bigint, text)'::regprocedure;
