select 'imaging.checked_request(imaging.request)'::regprocedure;
select 'imaging.create_request(text, timestamptz, timestamptz, text, text, double precision, double precision, double precision, double precision, double precision, double precision, text, boolean, uuid)'::regprocedure;
select 'imaging.require_request(uuid)'::regprocedure;
select 'imaging.lock_request(uuid)'::regprocedure;
select 'imaging.change_request(uuid, timestamptz, double precision)'::regprocedure;
select 'imaging.delete_request(uuid)'::regprocedure;
