select 'imaging.read_passport'::regproc, 'imaging.apply_route'::regproc, 'imaging.apply_routes'::regproc;
