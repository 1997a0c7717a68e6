select 'tgu.planning_state_signalled'::regclass;
