begin;

drop function tgu.store_passes;
drop type tgu.fetched_passes;
drop function tgu.claim_refreshes;
drop function tgu.pass_window;
drop function tgu.apply_signals;
drop function tgu.request_refresh;
drop view tgu.visibility_refresh_job;

commit;
