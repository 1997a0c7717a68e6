select 'imaging.api_request(uuid)'::regprocedure;
select 'imaging.api_create_request(jsonb)'::regprocedure;
select 'imaging.api_change_request(uuid, jsonb)'::regprocedure;
select 'imaging.find_requests(jsonb)'::regprocedure;
select 'imaging.api_requests(jsonb)'::regprocedure;
select 'imaging.api_request_map(jsonb)'::regprocedure;
select 'imaging.api_matches(uuid, jsonb)'::regprocedure;
