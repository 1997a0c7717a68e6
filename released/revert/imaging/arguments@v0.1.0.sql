begin;

drop function imaging.read_polarisation;
drop function imaging.read_survey_type;
drop function imaging.read_time;
drop function imaging.short_text;
drop function imaging.in_range;
drop function imaging.refuse;

commit;
