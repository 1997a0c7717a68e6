select 'imaging.status_of(imaging.request, double precision)'::regprocedure;
select 'imaging.takes_routes(imaging.request, interval)'::regprocedure;
select 'imaging.lock_requests(uuid[])'::regprocedure;
select 'imaging.announce(uuid[])'::regprocedure;
select 'imaging.settle(uuid[])'::regprocedure;
select 'imaging.advance_requests(integer)'::regprocedure;
