-- The database's numbers, for /metrics and `tgu status`.
begin;

create or replace function ops.metrics()
returns table (name text, help text, labels text[], label_values text[], value float8)
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  select 'tgu_attention', 'Things that need a person.', '{kind}'::text[], array[k.kind],
    -- ops.findings folds a flood of these two.
    case k.kind
      when 'DEAD_LETTER' then (select count(*) from core.dead_letter d where d.resolved_at is null)
      when 'FAILED_EVENT' then (select count(*) from core.job j where j.kind = 'PUBLISH' and j.status = 'FAILED')
      else count(f.kind)
    end::float8
  from unnest(enum_range(null::ops.attention_kind)::text[]) k (kind)
  left join ops.findings() f using (kind)
  group by k.kind

  union all
  select m.*
  from (
    select k.kind::text, count(*) filter (where j.status = 'PENDING'), count(*) filter (where j.status = 'RUNNING'),
      count(*) filter (where j.status = 'FAILED'), min(j.requested_at) filter (where j.msg_id is not null)
    from unnest(enum_range(null::core.job_kind)) k (kind)
    left join core.job j on j.kind = k.kind and j.status <> 'DONE'
    group by k.kind) q (kind, pending, running, failed, oldest),
  lateral (
    select 'tgu_jobs', 'Jobs that are not done.', '{kind,status}'::text[], array[q.kind, n.status], n.jobs::float8
    from (values ('PENDING', q.pending), ('RUNNING', q.running), ('FAILED', q.failed)) n (status, jobs)
    union all
    select 'tgu_oldest_job_age_seconds', 'Since the oldest pending or running job was asked for.',
      '{kind}', array[q.kind], coalesce(date_part('epoch', core.now() - q.oldest), 0)) m

  union all
  select 'tgu_attempts_last_hour', 'Attempts that reached a status in the last hour.', '{status}', array[s.status],
    count(h.*)
  from unnest(enum_range(null::tgu.attempt_status)::text[]) s (status)
  left join tgu.status_change h
    on h.to_status = s.status and h.attempt_no is not null and h.changed_at > core.now() - interval '1 hour'
  group by s.status

  union all
  select 'tgu_open_attempts', 'Attempts that block their spacecraft.', '{}', '{}', count(*)
  from tgu.plan_issue_attempt a where a.is_open
  union all
  select 'tgu_active_spacecraft', 'Spacecraft that get plans.', '{}', '{}', count(*)
  from tgu.spacecraft_snapshot c where c.active
  union all
  select 'tgu_gap_seconds', 'Spacecraft-seconds of the next 24 hours that no plan covers.', '{}', '{}',
    3600 * coalesce(sum(g.hours), 0)
  from tgu.gap_ahead g
  union all
  select 'tgu_unsent_events', 'Events that Kafka has not confirmed.', '{}', '{}', count(*) from core.outbox
  union all
  select 'tgu_waiting_messages', 'Kafka messages that wait in the database for another try.', '{}', '{}', count(*)
  from core.waiting_message
  union all
  select 'tgu_tick_age_seconds', 'Since the tick last ran.', '{}', '{}',
    coalesce(date_part('epoch', core.now() - max(h.ran_at)), 'infinity')
  from ops.heartbeat h;
end;
comment on function ops.metrics is 'A row per gauge and set of labels. Every series is always there, if only as zero.';

create or replace function ops.overview() returns table (topic text, summary text)
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  values
    ('Time', core.iso(date_trunc('second', core.now()))),
    ('Spacecraft', (
      select format('%s active, %s held, %s inactive', count(*) filter (where c.active),
        count(*) filter (where c.active and s.held_at is not null), count(*) filter (where not c.active))
      from tgu.spacecraft_snapshot c join tgu.spacecraft_planning_state s using (spacecraft_id))),
    ('Plans', coalesce((
      select string_agg(format('%s %s', n.plans, n.status), ', ' order by n.status)
      from (
        select p.status, count(*) as plans from tgu.planned_plan p
        where p.end_time > core.now() and (p.is_planned or p.is_committed) group by p.status) n), 'none')),
    ('Next issue', coalesce((
      select format('%s for %s', core.iso(date_trunc('second', i.due_at)), i.spacecraft_id) from tgu.next_upload i
      -- The bound spares working out every spacecraft's next plan.
      where i.waits_for is null and i.contact_start <= (
        select min(p.contact_start) + (select r.notification_before_start from tgu.settings r)
        from tgu.planned_plan p join tgu.spacecraft_planning_state s using (spacecraft_id)
        where p.is_planned and p.contact_start > core.now() and s.held_at is null and s.active_attempt_id is null)
      order by i.due_at limit 1), 'none soon')),
    ('Outages', coalesce((
      select string_agg(format('%s from %s until %s', o.kpp_id, core.iso(date_trunc('second', lower(o.during))),
        coalesce(core.iso(date_trunc('second', nullif(upper(o.during), 'infinity'))), 'lifted')), ', '
          order by o.place) filter (where o.place <= 3)
        || case when count(*) > 3 then format(', and %s more in tgu.outage_in_force', count(*) - 3) else '' end
      from (select *, row_number() over (order by during, kpp_id) as place from tgu.outage_in_force) o), 'none')),
    ('Jobs', coalesce((
      select string_agg(format('%s %s %s', n.jobs, n.kind, lower(n.status::text)), ', ' order by n.kind, n.status)
      from (select j.kind, j.status, count(*) as jobs from core.job j where j.status <> 'DONE' group by 1, 2) n),
      'all done')),
    ('Pods', (select count(*) || ' live' from ops.live_pod)),
    ('Last tick', coalesce((select core.iso(date_trunc('second', max(h.ran_at))) from ops.heartbeat h), 'never'));
end;
comment on function ops.overview is 'The whole system in a few lines, as `tgu status` shows it.';

create or replace function ops.most_urgent(how_many integer) returns setof ops.attention
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select * from ops.attention limit how_many;
end;
comment on function ops.most_urgent is 'The top of ops.attention (null: all of it), for a role that reads no view.';

revoke all on all routines in schema ops from public;
grant execute on function ops.metrics, ops.overview, ops.most_urgent to tgu_reader, tgu_bridge;

commit;
