begin;

create index planning_state_signalled on tgu.spacecraft_planning_state (spacecraft_id)
where signalled_norad_id is not null;

commit;
