select 'tgu.renumberings(tgu.platform[])'::regprocedure;
select 'tgu.hold_renumbered(text, text, text)'::regprocedure;
