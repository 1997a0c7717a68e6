select 'ops.opportunities'::regclass, 'ops.outlook'::regclass;
select 'ops.attainable_percent(uuid)'::regprocedure, 'ops.review_requests(uuid[])'::regprocedure;
