begin;

drop function tgu.apply_fleet;
drop function tgu.judge_platforms;
drop function tgu.claim_syncs;
drop function tgu.request_sync;
drop function tgu.queue_sync_if_due;
drop type tgu.platform;

commit;
