select 'tgu.schedule_end'::regclass;
select 'tgu.schedule'::regclass;
select 'tgu.due_at(text, timestamptz)'::regprocedure;
select 'tgu.fleet'::regclass;
select 'tgu.passes'::regclass;
select 'tgu.history'::regclass;
select 'tgu.gaps'::regclass;
select 'tgu.station_conflicts'::regclass;
select 'tgu.usable_passes'::regclass;
