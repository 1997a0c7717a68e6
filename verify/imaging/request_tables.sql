select 'imaging.survey_type'::regtype;
select 'imaging.request_status'::regtype;
select 'imaging.request'::regclass;
select 'imaging.request_area'::regclass;
select 'imaging.area_tile'::regclass;
select 'imaging.remaining_piece'::regclass;
