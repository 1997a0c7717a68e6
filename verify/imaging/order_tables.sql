select customer, reference, use_archive, arrival_no from imaging.request where false;
select inner_point from imaging.request_area where false;
select 'imaging.status_change'::regclass, 'imaging.request_recheck'::regclass;
