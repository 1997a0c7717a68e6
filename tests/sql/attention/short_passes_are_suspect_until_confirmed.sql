begin;
select plan(13);

create function pg_temp.hours(p_first integer, p_last integer, p_step integer default 6) returns interval[] language sql
return array(select make_interval(hours => h) from generate_series(p_first, p_last, p_step) h);
create function pg_temp.stored_after(p_starts interval[]) returns integer language sql
return test.what_if(format('select test.refetch(%L)', p_starts),
  'select windows_count from tgu.spacecraft_visibility_snapshot where spacecraft_id = ''1''')::integer;

select test.planned_fleet(1, 2), test.refetch(pg_temp.hours(1, 67)), test.refetch(pg_temp.hours(1, 67), '2');
select test.rebuild(variadic pg_temp.hours(1, 67)), test.calmly_at('0h');

select is(pg_temp.stored_after(pg_temp.hours(1, 31)), 6, 'the earlier half of twelve passes is believed');
select is(pg_temp.stored_after(pg_temp.hours(1, 25)), 12, 'under half is not');
select is(pg_temp.stored_after(pg_temp.hours(37, 67)), 12, 'nor is the later half');
select is(pg_temp.stored_after(pg_temp.hours(3, 63)), 11, 'passes that have all moved, as after a manoeuvre, are');

savepoint shorter;
update tgu.settings set external_points_lookahead = '24 hours';
select test.refresh(variadic pg_temp.hours(1, 19));
select array_agg(windows_count)::text as counts from tgu.spacecraft_visibility_snapshot \gset
rollback to shorter;
select is(:'counts'::text, '{4,4}', 'so is a short reply to a shortened lookahead');

select test.refetch('{1h,7h}');
select results_eq('select kind, subject, detail from ops.attention',
  $$values ('SUSPECT_REPLY', '1', 'ballistics answered with 2 passes ahead, while we hold 12. Those stay in use.')$$,
  'a suspect reply is one row, at once');
select is((test.job('REBUILD')).status, 'DONE', 'and rebuilds nothing');
select test.refetch(pg_temp.hours(1, 67));
select is(test.kinds(), '{}', 'the same whole reply as before clears it');

select test.refetch('{1h,7h}');
select test.paste('SUSPECT_REPLY'), test.refresh('1h 1min', '7h');
select is(windows_count, 2, 'once confirmed, the next reply like it is stored')
from tgu.spacecraft_visibility_snapshot where spacecraft_id = '1';
select results_eq($$select subject, note from core.operator_action where verb = 'confirm_reply'$$,
  $$values ('1', 'checked by phone')$$, 'and the confirmation is on record');

select test.refetch('{}'), test.refetch('{1h}', '2'), test.sync_list('[]');
select is(tgu.confirm_passes(max(reply_id), 'a station has closed'), 2, 'all of ballistics'' can be confirmed at once')
from tgu.suspect_reply;
select is(array(select subject from ops.attention where kind = 'SUSPECT_REPLY'), '{fleet}', 'which leaves NSI''s alone');
select throws_ok($$select tgu.confirm_passes(1000000, 'again')$$, 'TG409', null, 'and is refused when none is left');

select * from finish();
rollback;
