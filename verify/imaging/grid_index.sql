select 'imaging.request_cell_by_place'::regclass;
