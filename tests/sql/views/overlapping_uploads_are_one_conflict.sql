begin;
select plan(3);

select sandbox.set_clock(test.at('0h'));
select test.sync(1), test.refresh('60 min', '25h'), test.rebuild('60 min', '25h', '30h');
create function pg_temp.add(p_id bigint, p_start interval) returns void language plpgsql as $$
begin
  perform test.sync(variadic array(select generate_series(1, p_id)));
  perform core.complete_jobs('REFRESH', array(select generate_series(1, p_id - 1)::text));
  perform test.refresh(p_start, '25h'), test.rebuild(p_start, '25h', '30h');
end $$;
select pg_temp.add(2, '68 min'), pg_temp.add(3, '75 min'), pg_temp.add(4, '85 min');

select results_eq('table tgu.station_conflicts',
  $$values ('A', test.at('60 min'), test.at('85 min'), 3::bigint, '1, 2, 3')$$,
  'a run of overlaps is one row, without the upload that only touches it or those after 24 hours');

update tgu.spacecraft_visibility_snapshot set pass_ends[1] = test.at('20h') where spacecraft_id = '1';
select is((select uploads from tgu.station_conflicts), 3::bigint, 'a constant view does not take its station all day');

select tgu.declare_outage('A', test.at('80 min'), test.at('81 min'), 'test');
select results_eq('select spacecraft_id from tgu.passes where in_outage order by 1', $$values ('1'), ('3')$$,
  'passes say which of them an outage touches');

select * from finish();
rollback;
