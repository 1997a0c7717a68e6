-- Which stored passes can carry an upload.
begin;

drop function tgu.contact_trouble, tgu.usable_passes_of, tgu.usable_among, tgu.downtime_of,
  tgu.usable_parts, tgu.parts_lasting;

create or replace view tgu.outage_in_force as
select o.outage_id, o.kpp_id, tstzrange(o.begins_at, o.ends_at) as during
from tgu.station_outage o
where o.lifted_at is null and o.ends_at > core.now();
comment on view tgu.outage_in_force is 'Station outages that are not lifted and not over.';

create or replace function tgu.usable_parts(p_kpp_id text, p_start timestamptz, p_end timestamptz)
returns tstzmultirange
language sql stable
begin atomic
  select case
    when outage.during is null then multirange(tstzrange(p_start, p_end))
    when p_end - p_start > s.target_plan_duration then multirange(tstzrange(p_start, p_end)) - outage.during
    else '{}'
  end
  from tgu.settings s, (
    select range_agg(o.during) from tgu.outage_in_force o
    where o.kpp_id = p_kpp_id and o.during && tstzrange(p_start, p_end)) outage (during);
end;
comment on function tgu.usable_parts is
  'What outages leave of a pass: nothing of one that they touch, but a constant view keeps the time around them.';

create or replace function tgu.upload_pass(p_spacecraft_id text, p_kpp_id text, p_at timestamptz)
returns table (start_time timestamptz, end_time timestamptz)
language sql stable rows 1
begin atomic
  select v.pass_starts[i], v.pass_ends[i]
  from tgu.spacecraft_visibility_snapshot v, tgu.settings s, unnest(array_positions(v.pass_kpp_ids, p_kpp_id)) i
  where v.spacecraft_id = p_spacecraft_id
    and p_at >= v.pass_starts[i] - s.pass_drift_tolerance and p_at < v.pass_ends[i]
  limit 1;
end;
comment on function tgu.upload_pass is
  'The pass of a station that a plan starting at this time is uploaded in, if any.';

create or replace function tgu.review_committed_plans(p_ids text[]) returns void
language plpgsql as $$
declare
  v_plan record;
begin
  for v_plan in
    select p.plan_id::text as subject, p.spacecraft_id, p.kpp_id, p.start_time,
      case
        when pass.start_time is null then 'PASS_GONE'
        when not tgu.usable_parts(p.kpp_id, pass.start_time, pass.end_time) @> greatest(p.start_time, pass.start_time)
          then 'OUTAGE_HITS_PLAN'
      end as trouble
    from tgu.planned_plan p
    left join lateral tgu.upload_pass(p.spacecraft_id, p.kpp_id, p.start_time) pass on true
    where p.spacecraft_id = any (p_ids) and p.start_time > core.now() and p.is_committed
  loop
    delete from core.flag f
    where f.subject = v_plan.subject and f.kind in ('PASS_GONE', 'OUTAGE_HITS_PLAN')
      and f.kind is distinct from v_plan.trouble;

    if v_plan.trouble is not null then
      perform core.raise_flag(v_plan.trouble, v_plan.subject,
        format('%s is to get this plan from %s at %s, but %s', v_plan.spacecraft_id, v_plan.kpp_id,
          core.iso(v_plan.start_time),
          case v_plan.trouble when 'PASS_GONE' then 'that pass has gone' else 'the station is out' end),
        v_plan.start_time);
    end if;
  end loop;
end $$;
comment on function tgu.review_committed_plans is
  'Flags the committed plans of these locked spacecraft that can no longer be uploaded, '
  'and unflags those that can again.';

drop function tgu.is_on_pass;

revoke all on all routines in schema tgu from public;
grant select on tgu.outage_in_force to tgu_reader;
grant execute on function tgu.usable_parts, tgu.upload_pass to tgu_reader;

commit;
