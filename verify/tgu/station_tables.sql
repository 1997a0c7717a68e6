select 'tgu.station'::regclass;
select 'tgu.spacecraft_rules'::regclass;
select 'tgu.spacecraft_downtime'::regclass;
select max_contact, min_contact, max_upload_ahead from tgu.settings where false;
select contact_start, contact_end from tgu.planned_plan where false;
