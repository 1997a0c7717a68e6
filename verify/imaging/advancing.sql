select 'imaging.advance_requests'::regproc;
select 'imaging.release_requests'::regproc;
select 'imaging.lock_requests_behind'::regproc;
select 'imaging.is_behind'::regproc;
