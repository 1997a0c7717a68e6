select 'imaging.api_request'::regproc;
select 'imaging.api_create_request'::regproc;
select 'imaging.api_change_request'::regproc;
select 'imaging.api_requests'::regproc;
select 'imaging.api_request_map'::regproc;
select 'imaging.api_matches'::regproc;
select 'imaging.api_history'::regproc;
