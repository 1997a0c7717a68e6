-- The SQL of the 0.1.0 manual, with the ids of fills/0.1.0.sql. It runs as an operator.

-- sql-reference.md
select * from tgu.fleet where state <> 'ready';
select * from tgu.passes where spacecraft_id = '1' and end_time > core.now();
select * from tgu.station_conflicts order by uploads desc limit 10;
select spacecraft_id, due_at, waits_for from tgu.next_issue order by due_at limit 10;
select tgu.request_rebuild('1');
select actor, verb, subject from core.operator_action order by action_id desc limit 1;

-- runbook.md
\x auto
\set SHOW_CONTEXT never
select * from ops.attention;
select * from tgu.fleet where spacecraft_id = '1';
select * from tgu.schedule where spacecraft_id = '1';
select * from tgu.history where spacecraft_id = '1' limit 20;
select acted_at, actor, verb, subject, note from core.operator_action order by action_id desc limit 20;
select tgu.declare_outage('B', null, null, 'antenna iced up');
select * from tgu.gaps where hours > 1 or end_time is null;  -- who is left without plans
select tgu.lift_outage(outage_id, 'de-iced') from tgu.outage_in_force
where kpp_id = 'B' and during @> core.now();  -- spares one that is declared for later
select request_id, status, covered_percent, coverage_required_percent, ends_at, match_count, refusals
from imaging.progress where name ilike '%outback%';

select route_id, outcome, refused_for, round(gained_percent) as gained
from imaging.matches join imaging.request using (request_id) where name ilike '%outback%' order by match_no;
update tgu.settings set external_update_delay = '10 minutes' returning external_update_delay;
select tgu.hold_spacecraft('2', 'safe mode since 02:10');
select tgu.withdraw_plan(plan_id, 'safe mode') from tgu.schedule where spacecraft_id = '2' and status = 'ACCEPTED';
select tgu.request_refresh('2');
select tgu.resume_spacecraft('2', 'out of safe mode, new orbit read');
update tgu.settings set issuing_enabled = false;
select ops.enable_issuing('the process is mended');
select a.attempt_id, a.spacecraft_id, a.start_error, a.claimed_by, p.seen_at as pod_seen_at
from tgu.plan_issue_attempt a left join ops.pod p on p.pod_id = a.claimed_by
where a.is_open and a.status <> 'STARTED';
update tgu.settings set decision_timeout = '30 minutes';  -- counted from the plan's start
select ops.dismiss_flag(flag_id, 'uploaded through another station')
from core.flag where kind = 'PASS_GONE' and subject = '00000000-0000-0000-0000-000000000000';  -- the row's subject
select subject, act_by, detail from ops.findings() where kind = 'FAILED_JOB' order by act_by limit 10;
select ops.retry_jobs('REFRESH');
select event_id, topic, encode(value, 'escape') from core.outbox where event_id = 1;
select ops.discard_event(1, 'told the customer by mail');
select * from ops.heartbeat;
select pid, pg_blocking_pids(pid), left(query, 60) from pg_stat_activity where cardinality(pg_blocking_pids(pid)) > 0;
select * from ops.check_invariants();

-- imaging.md
select imaging.create_request(
  'POLYGON((37.5 55.7, 37.7 55.7, 37.7 55.8, 37.5 55.8, 37.5 55.7))',
  now() - interval '1 hour', now() + interval '7 days', 'OPTICS',
  name => 'Moscow centre', max_cloud_cover => 20, min_sun_angle => 15);

select imaging.apply_route('R-1', 'POLYGON((37.4 55.6, 37.6 55.6, 37.6 55.9, 37.4 55.9, 37.4 55.6))',
  now() - interval '1 minute', now(), 'OPTICS', cloud_cover => 5);
select imaging.apply_route('R-2', 'POLYGON((37.55 55.6, 37.8 55.6, 37.8 55.9, 37.55 55.9, 37.55 55.6))',
  now() - interval '1 minute', now(), 'OPTICS', cloud_cover => 80, sun_angle => 40);
select status, covered_percent, round(remaining_km2) as km2_left, unchecked_limits, refusals
from imaging.progress where name = 'Moscow centre';

select route_id, outcome, refused_for, round(gained_percent) as gained
from imaging.matches join imaging.request using (request_id)
where name = 'Moscow centre' order by match_no;
select imaging.retract_route('R-1', 'smeared by a manoeuvre');
update imaging.settings set cell_size_degrees = 0.5;  -- from 0.25 to 90
select imaging.rebuild_grid();
select box2d(outline), importance, request_count from imaging.priority_map;

-- configuration.md
update tgu.settings set target_plan_duration = '8 hours', allowed_statuses = '{ACTIVE,COMMISSIONING}';

-- cut-over.md
update tgu.settings set issuing_enabled = false;
select spacecraft_id, next_issue from tgu.fleet order by next_issue limit 5;
create temp table old_plan (plan_id uuid, spacecraft_id text, start_time timestamptz, end_time timestamptz, kpp_id text);
insert into old_plan
values ('7c9e6679-7425-40de-944b-e07fc1f90ae7', '1', '2026-03-01 01:00Z', '2026-03-01 07:00Z', 'B');

select plan_id, tgu.adopt_plan(plan_id, spacecraft_id, start_time, end_time, kpp_id, 'cut-over')
from old_plan order by spacecraft_id, start_time;
select spacecraft_id from tgu.fleet where state <> 'inactive'
except select spacecraft_id from tgu.schedule where status = 'ACCEPTED';
select ops.enable_issuing('the old service is stopped and its plans are adopted');
select * from ops.attention;
update tgu.settings set issuing_enabled = false;
select attempt_id, spacecraft_id, status from tgu.plan_issue_attempt where is_open;
select plan_id, spacecraft_id, start_time, end_time, kpp_id
from tgu.planned_plan where status = 'ACCEPTED' and end_time > core.now();

-- What the pages describe without an example.
select * from ops.overview();
select * from ops.metrics();
select * from ops.diagnosis();
select * from imaging.remaining_area;
select tgu.resolve_attempt(attempt_id, 'NOT_STARTED', 'none in Operate') from tgu.plan_issue_attempt where status = 'AMBIGUOUS';
select tgu.apply_decision(gen_random_uuid(), spacecraft_id, plan_id, attempt_id, 'ACCEPTED')
from tgu.plan_issue_attempt where status = 'STARTED';
select tgu.withdraw_plan(plan_id, 'safe mode') from tgu.schedule where spacecraft_id = '3' and status = 'ACCEPTED';
select tgu.resume_spacecraft('6'), tgu.request_sync(), ops.refresh_fleet();
select ops.retry_job('REBUILD', key) from core.job where kind = 'REBUILD' and last_error is not null;
select ops.retry_event(2);
select ops.dismiss_dead_letter(1, 'never valid');
select ops.dismiss_dead_letters('pcp.tgu.satellite-plan-decision.v1', 2, 'of the old service');
select imaging.change_request(request_id, now() + '2 days', 5) from imaging.request where name = 'Moscow centre';
select imaging.delete_request(request_id) from imaging.request where name = 'Moscow centre';
call ops.tick();
