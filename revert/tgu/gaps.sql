begin;

drop view tgu.gap_causes, tgu.gap_ahead;
drop function tgu.gaps_before;
drop view tgu.covering_plan;

commit;
