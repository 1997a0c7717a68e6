select 'tgu.contact'::regtype;
select 'tgu.planning_input'::regtype;
select (null::tgu.link).contact_end;
