select 'imaging.grid'::regclass;
select 'imaging.request_cell'::regclass;
