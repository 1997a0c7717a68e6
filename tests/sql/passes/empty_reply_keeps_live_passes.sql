begin;
select plan(3);

select test.planned_fleet();

select test.refetch('{}');
select alike((test.job('REFRESH')).last_error, '%no passes%', 'the job fails');
select is(windows_count, 4, 'the last good passes stay') from tgu.spacecraft_visibility_snapshot;

select sandbox.set_clock(test.at('20h'));
select test.refetch('{}');
select is(windows_count, 0, 'once they are all over, an empty reply is believed')
from tgu.spacecraft_visibility_snapshot;

select * from finish();
rollback;
