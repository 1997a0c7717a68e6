begin;

drop index tgu.planning_state_signalled;

commit;
