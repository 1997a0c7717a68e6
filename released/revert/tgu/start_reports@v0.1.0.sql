begin;

drop function tgu.report_starts;
drop type tgu.start_report;
drop function tgu.start_outcome;

commit;
