select 'core.operator_action'::regclass;
select 'core.flag'::regclass;
