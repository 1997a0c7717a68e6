select 'tgu.covering_plan'::regclass;
select 'tgu.periods_of(tstzmultirange)'::regprocedure;
select 'tgu.gaps_before(timestamptz)'::regprocedure;
select 'tgu.gap_ahead'::regclass;
select 'tgu.gap_causes'::regclass;
