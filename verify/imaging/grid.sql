select 'imaging.cells_of'::regproc;
select 'imaging.place_on_grid'::regproc;
select 'imaging.follow_grid'::regproc;
select 'imaging.rebuild_grid'::regproc;
select 'imaging.priority_map'::regclass;
