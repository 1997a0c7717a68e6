select 'imaging.route'::regclass;
select 'imaging.request_route_match'::regclass;
