begin;

drop type tgu.planning_input, tgu.contact;
alter type tgu.link drop attribute contact_start, drop attribute contact_end;

commit;
