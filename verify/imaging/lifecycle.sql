select 'imaging.due_status'::regproc;
select 'imaging.status_of'::regproc;
select 'imaging.takes_routes'::regproc;
select 'imaging.lock_requests'::regproc;
select 'imaging.record_statuses'::regproc;
