-- Operators know spacecraft by name, and findings give their ids.
begin;

create or replace function ops.spacecraft_of(p_kind text, p_subject text) returns text
language sql stable
return case
  when p_kind in ('OVERDUE_PLAN', 'REPEATED_REFUSALS', 'HELD', 'GAP', 'STALE_PASSES', 'SCHEDULE_ENDING', 'SUSPECT_REPLY')
    then p_subject
  when p_kind = 'FAILED_JOB' then substring(p_subject from '^(?:REFRESH|REBUILD) (.*)')
  when p_kind in ('AMBIGUOUS_START', 'SILENT_ATTEMPT', 'CONTRADICTING_DECISION', 'CONTRADICTING_REPORT')
    then (select a.spacecraft_id from tgu.plan_issue_attempt a where a.attempt_id = p_subject::uuid)
  when p_kind in ('PASS_GONE', 'OUTAGE_HITS_PLAN', 'STATION_OVERBOOKED')
    then (select p.spacecraft_id from tgu.planned_plan p where p.plan_id = p_subject::uuid)
end;
comment on function ops.spacecraft_of is 'The spacecraft that a finding is about, if any.';

create or replace function ops.with_name(p_detail text, p_spacecraft_id text) returns text
language sql stable
return coalesce((
  select format('%s (%s)', left(c.name, 60), c.spacecraft_id) || case
    when starts_with(p_detail, c.spacecraft_id || ' ') then substr(p_detail, length(c.spacecraft_id) + 1)
    else ': ' || p_detail
  end
  from tgu.spacecraft_snapshot c where c.spacecraft_id = p_spacecraft_id and c.name is not null), p_detail);
comment on function ops.with_name is 'A finding''s detail, led by its spacecraft''s name if NSI gave one.';

revoke all on all routines in schema ops from public;
grant execute on function ops.spacecraft_of, ops.with_name to tgu_reader;

commit;
