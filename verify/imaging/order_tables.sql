select customer, reference, use_archive, arrival_no from imaging.request where false;
select 'imaging.status_change'::regclass, 'imaging.request_recheck'::regclass;
