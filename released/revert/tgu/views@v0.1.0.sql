begin;

drop view tgu.station_conflicts;
drop view tgu.gaps;
drop view tgu.history;
drop view tgu.passes;
drop view tgu.fleet;
drop function tgu.due_at;
drop view tgu.schedule;
drop view tgu.schedule_end;

commit;
