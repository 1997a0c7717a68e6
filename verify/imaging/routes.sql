select 'imaging.prune_routes'::regproc;
select 'imaging.receive_routes'::regproc;
select 'imaging.requests_concerned'::regproc;
select 'imaging.is_repeat'::regproc;
select 'imaging.corners'::regproc;
select 'imaging.store_routes'::regproc;
