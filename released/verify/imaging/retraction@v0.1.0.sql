select 'imaging.rework(uuid)'::regprocedure;
select 'imaging.retract_route(text, text)'::regprocedure;
