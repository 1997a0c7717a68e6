select 'imaging.retract_route'::regproc;
select 'imaging.assess_route'::regproc;
