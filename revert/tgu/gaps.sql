begin;

drop view tgu.gap_causes, tgu.gap_ahead;
drop function tgu.gaps_before, tgu.periods_of;
drop view tgu.covering_plan;

commit;
