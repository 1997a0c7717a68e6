select 'imaging.create_request'::regproc, 'imaging.change_request'::regproc, 'imaging.delete_request'::regproc;
