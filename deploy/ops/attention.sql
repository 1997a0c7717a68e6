-- All that needs a person, in one list.
begin;

comment on type ops.attention_kind is
  'Each kind of row in ops.attention, gravest first. docs/runbook.md has a section on each.';

-- A function, to turn JIT off: compiling a query of this many parts takes far longer than running it.
create or replace function ops.findings()
returns table (
  kind text, subject text, since timestamptz, act_by timestamptz, detail text, remedy text, remedy_for_all text)
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  select * from ops.attempt_finding
  union all select * from ops.issuing_finding
  union all select * from ops.supply_finding
  union all select * from ops.reply_finding
  union all select * from ops.station_finding
  union all select * from ops.gap_finding
  union all select * from ops.job_finding
  union all select * from ops.message_finding
  union all select * from ops.imaging_finding
  union all select * from ops.forecast_finding
  union all select * from ops.flag_finding
  union all select * from ops.stall_finding
  union all select * from ops.liveness_finding;
end;
comment on function ops.findings is
  'The rows of ops.attention one by one. Only floods of events and dead letters are folded.';

create or replace view ops.attention as
select f.kind,
  case when f.folded then format('%s and %s more', f.subject, f.alike - 1) else f.subject end as subject,
  (case when f.folded then f.first_since else f.since end)::timestamptz(0) as since,
  f.act_by::timestamptz(0),
  regexp_replace(ops.with_name(f.detail, ops.spacecraft_of(f.kind, f.subject)), '[[:cntrl:]]+', ' ', 'g') as detail,
  case
    when f.folded then coalesce(f.remedy_for_all,
      format('select subject, act_by, detail, remedy from ops.findings() where kind = %L order by act_by;', f.kind))
    else f.remedy
  end as remedy
from (
  select f.*, count(*) over alike as alike, min(f.since) over alike as first_since,
    count(*) over alike > case
      -- Jobs that fail for one cause are one outage, in a small fleet too.
      when f.kind = 'FAILED_JOB' and min(f.detail) over alike = max(f.detail) over alike then 2
      -- So are these, whose cause is hardly ever one spacecraft's own.
      when f.kind in ('OVERDUE_PLAN', 'STALE_PASSES') then 2
      -- Gaps have one remedy for each cause.
      when f.kind = 'GAP' then 1
      else 20
    -- Each ambiguous start needs a search of its own, and pods claim too few at a time for a flood of them.
    end and f.kind <> 'AMBIGUOUS_START' as folded,
    row_number() over (alike order by f.act_by, f.since, f.subject) as place
  from ops.findings() f
  window alike as (partition by f.kind, f.remedy_for_all)) f
where not f.folded or f.place = 1
order by f.act_by, array_position(enum_range(null::ops.attention_kind)::text[], f.kind), f.since, f.subject;

comment on view ops.attention is
  'All that needs a person, most urgent first; empty when all is well. A flood of the same thing is one row.';
comment on column ops.attention.kind is 'Names its section in docs/runbook.md.';
comment on column ops.attention.subject is 'The spacecraft, plan, attempt, job, event, dead letter, request or role.';
comment on column ops.attention.act_by is 'When waiting starts to cost a plan; null if it never does.';
comment on column ops.attention.remedy is
  'One statement to paste once you have filled in each <placeholder>, or a comment on what to do.';

revoke all on all routines in schema ops from public;
grant select on ops.attention to tgu_reader;
grant execute on function ops.findings to tgu_reader;

commit;
