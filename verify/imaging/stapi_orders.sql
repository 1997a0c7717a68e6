select 'imaging.api_stapi_create_order'::regproc, 'imaging.api_stapi_order'::regproc;
select 'imaging.api_stapi_orders'::regproc, 'imaging.api_stapi_statuses'::regproc;
