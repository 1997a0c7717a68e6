select 'imaging.cut_requests'::regproc;
select 'imaging.in_layers'::regproc;
