select 'imaging.refuse(text, text, text)'::regprocedure;
select 'imaging.in_range(text, double precision, double precision, double precision)'::regprocedure;
select 'imaging.short_text(text, text, integer)'::regprocedure;
select 'imaging.read_time(text, timestamptz)'::regprocedure;
select 'imaging.read_survey_type(text)'::regprocedure;
select 'imaging.read_polarisation(text)'::regprocedure;
