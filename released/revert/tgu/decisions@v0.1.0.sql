begin;

drop function tgu.resolve_attempt;
drop function tgu.apply_decision;
drop function tgu.apply_decisions;
drop type tgu.decision;

commit;
