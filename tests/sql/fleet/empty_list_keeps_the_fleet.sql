begin;
select plan(4);

select test.sync_list('[]');
select is((test.job('SYNC', 'fleet')).status, 'DONE', 'an empty list is fine while there is no fleet');

select test.planned_fleet();
select test.sync_list('[]');
select alike((test.job('SYNC', 'fleet')).last_error, '%empty list%', 'later it fails the job');
select is(test.plans(), '{1-7 PLANNED,7-13 PLANNED,13-19 PLANNED}', 'and the plans stay');
select ok(active, 'as does the spacecraft') from tgu.spacecraft_snapshot;

select * from finish();
rollback;
