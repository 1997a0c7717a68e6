begin;

drop view imaging.invariant_breaches;
drop view imaging.matches;
drop view imaging.remaining_area;
drop view imaging.progress;

commit;
