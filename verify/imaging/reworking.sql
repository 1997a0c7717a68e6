select 'imaging.rework(uuid, text, boolean)'::regprocedure;
select 'imaging.cut_again'::regproc;
select 'imaging.start_over'::regproc;
select 'imaging.store_tiles'::regproc;
select 'imaging.check_again'::regproc;
select 'imaging.missed_routes'::regproc;
select 'imaging.came_in_time'::regproc;
select 'imaging.is_credible'::regproc;
select 'imaging.mistyped_time'::regproc;
