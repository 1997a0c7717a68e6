select 'imaging.progress'::regclass;
select 'imaging.remaining_area'::regclass;
select 'imaging.matches'::regclass;
select 'imaging.history'::regclass;
select 'imaging.invariant_breaches'::regclass;
