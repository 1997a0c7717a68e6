-- Which stored passes can carry an upload.
begin;

drop function if exists tgu.usable_parts(text, timestamptz, timestamptz);

create or replace view tgu.outage_in_force as
select o.outage_id, o.kpp_id, tstzrange(o.begins_at, o.ends_at) as during
from tgu.station_outage o
where o.lifted_at is null and o.ends_at > core.now();
comment on view tgu.outage_in_force is 'Station outages that are not lifted and not over.';

create or replace function tgu.parts_lasting(p_parts tstzmultirange, p_at_least interval) returns tstzmultirange
language sql immutable parallel safe
return (
  select coalesce(range_agg(part), '{}') from unnest(p_parts) part where upper(part) - lower(part) >= p_at_least);
comment on function tgu.parts_lasting is 'Those of the periods that are at least this long.';

create or replace function tgu.usable_parts(
  p_kpp_id text, p_pass tstzrange, p_closed tstzmultirange, p_rules tgu.spacecraft_rules)
returns tstzmultirange
language sql immutable parallel safe
return case
  when p_kpp_id <> all ((p_rules).stations) or upper(p_pass) - lower(p_pass) < (p_rules).min_contact then '{}'
  when not p_closed && p_pass then multirange(p_pass)
  when upper(p_pass) - lower(p_pass) > (p_rules).target_plan_duration
    then tgu.parts_lasting(multirange(p_pass) - p_closed, (p_rules).min_contact)
  else '{}'::tstzmultirange
end;
comment on function tgu.usable_parts is
  'What a spacecraft may use of a pass. Outages and downtime (p_closed) take all of a pass that they touch, '
  'but a constant view, which is a pass longer than the target, keeps the time around them.';

create or replace function tgu.downtime_of(p_spacecraft_id text) returns tstzmultirange
language plpgsql stable as $$
begin
  return (
    select coalesce(range_agg(d.during), '{}') from tgu.downtime_in_force d where d.spacecraft_id = p_spacecraft_id);
end $$;
comment on function tgu.downtime_of is 'All of a spacecraft''s downtime in force.';

create or replace function tgu.usable_among(
  inout kpp_ids text[], inout starts timestamptz[], inout ends timestamptz[],
  p_rules tgu.spacecraft_rules, p_outages tgu.outage_in_force[])
language plpgsql stable as $$
declare
  v_downtime constant tstzmultirange := tgu.downtime_of(p_rules.spacecraft_id);
begin
  -- When nothing restricts a spacecraft, its hundreds of passes need not be unpacked.
  if p_rules.stations is not null or p_rules.min_contact > '0' or v_downtime <> '{}'
    or p_outages <> '{}' and kpp_ids && array(select o.kpp_id from unnest(p_outages) o)
  then
    select array_agg(p.kpp_id), array_agg(lower(p.part)), array_agg(upper(p.part)) into kpp_ids, starts, ends
    from (
      select p.kpp_id, part
      from (select unnest(kpp_ids), tstzrange(unnest(starts), unnest(ends))) p (kpp_id, during)
      left join (
        select o.kpp_id, range_agg(o.during) + v_downtime as closed from unnest(p_outages) o group by 1) o
        using (kpp_id),
        lateral (select unnest(tgu.usable_parts(p.kpp_id, p.during, coalesce(o.closed, v_downtime), p_rules))) u (part)
      order by lower(part), p.kpp_id collate "C") p;
  end if;

  kpp_ids := coalesce(kpp_ids, '{}');
  starts := coalesce(starts, '{}');
  ends := coalesce(ends, '{}');
end $$;
comment on function tgu.usable_among is
  'What a spacecraft may use of these passes under these rules and outages, still in order of start and station.';

create or replace function tgu.usable_passes_of(p_rules tgu.spacecraft_rules, p_outages tgu.outage_in_force[])
returns table (kpp_ids text[], starts timestamptz[], ends timestamptz[])
language sql stable rows 1
begin atomic
  -- Passes fetched under a NORAD id that NSI has not confirmed are ignored.
  select u.*
  from tgu.spacecraft_visibility_snapshot v
  join tgu.spacecraft_snapshot c using (spacecraft_id, norad_id),
    tgu.usable_among(v.pass_kpp_ids, v.pass_starts, v.pass_ends, p_rules, p_outages) u
  where v.spacecraft_id = (p_rules).spacecraft_id;
end;
comment on function tgu.usable_passes_of is 'tgu.usable_among for a spacecraft''s stored passes; no row if none.';

create or replace function tgu.is_on_pass(
  p_contact_start timestamptz, p_pass_start timestamptz, p_pass_end timestamptz, p_tolerance interval)
returns boolean
language sql immutable parallel safe
return p_pass_start - p_contact_start <= p_tolerance and p_contact_start < p_pass_end;
comment on function tgu.is_on_pass is 'A pass may begin up to the tolerance after a contact, but must not be over.';

create or replace function tgu.upload_pass(p_spacecraft_id text, p_kpp_id text, p_at timestamptz)
returns table (start_time timestamptz, end_time timestamptz)
language sql stable rows 1
begin atomic
  -- Each subscript of a stored array would decompress all of it again.
  select p.start_time, p.end_time
  from tgu.spacecraft_visibility_snapshot v, tgu.settings s,
    unnest(v.pass_kpp_ids, v.pass_starts, v.pass_ends) p (kpp_id, start_time, end_time)
  where v.spacecraft_id = p_spacecraft_id and p.kpp_id = p_kpp_id
    and tgu.is_on_pass(p_at, p.start_time, p.end_time, s.pass_drift_tolerance)
  order by p.start_time desc
  limit 1;
end;
comment on function tgu.upload_pass is
  'The stored pass of a station in which a contact at this time lies, if any. Of two that meet there, the later.';

create or replace function tgu.contact_trouble(
  p_spacecraft_id text, p_kpp_id text, p_at timestamptz, p_settings tgu.settings, p_outages tgu.outage_in_force[])
returns text
language plpgsql stable as $$
declare
  v_pass   constant tstzrange := (
    select tstzrange(p.start_time, p.end_time) from tgu.upload_pass(p_spacecraft_id, p_kpp_id, p_at) p);
  v_rules  tgu.spacecraft_rules := (select r from tgu.rules_of(p_spacecraft_id, p_settings) r);
begin
  -- A pass that has shrunk below min_contact is no reason to give up a plan that is on its way.
  v_rules.min_contact := '0';
  return case when v_pass is null then 'that pass has gone' else (
    select o.trouble
    from (values
      (1, 'it may no longer use that station', '{}'),
      (2, 'the station is out',
        (select coalesce(range_agg(o.during), '{}') from unnest(p_outages) o where o.kpp_id = p_kpp_id)),
      (3, 'the spacecraft is down then', tgu.downtime_of(p_spacecraft_id))) o (rank, trouble, closed)
    where not exists (
      select from unnest(tgu.usable_parts(p_kpp_id, v_pass, o.closed, v_rules)) part
      where tgu.is_on_pass(p_at, lower(part), upper(part), p_settings.pass_drift_tolerance))
    order by o.rank
    limit 1) end;
end $$;
comment on function tgu.contact_trouble is 'Why a contact at this time cannot take place; null if it can.';

create or replace function tgu.review_committed_plans(p_ids text[]) returns void
language plpgsql as $$
declare
  v_outages constant tgu.outage_in_force[] := array(select o from tgu.outage_in_force o);
  v_plan    record;
  v_detail  text;
begin
  for v_plan in
    select p.plan_id::text as subject, p.spacecraft_id, p.kpp_id, p.contact_start,
      tgu.contact_trouble(p.spacecraft_id, p.kpp_id, p.contact_start, s, v_outages) as trouble
    from tgu.settings s, tgu.planned_plan p
    where p.spacecraft_id = any (p_ids) and p.start_time > core.now() and p.contact_start > core.now()
      and p.is_committed
  loop
    v_detail := format('%s is to get this plan from %s at %s, but ',
      v_plan.spacecraft_id, v_plan.kpp_id, core.iso(v_plan.contact_start)) || v_plan.trouble;

    -- A flag that an operator is dismissing right now is left to them.
    delete from core.flag f
    where f.flag_id = any (array(
      select d.flag_id from core.flag d
      where d.subject = v_plan.subject and d.kind in ('PASS_GONE', 'OUTAGE_HITS_PLAN')
        and d.detail is distinct from v_detail
      for update skip locked));

    if v_plan.trouble in ('the station is out', 'the spacecraft is down then') then
      perform core.raise_flag('OUTAGE_HITS_PLAN', v_plan.subject, v_detail, v_plan.contact_start);
    elsif v_plan.trouble is not null then
      perform core.raise_flag('PASS_GONE', v_plan.subject, v_detail, v_plan.contact_start);
    end if;
  end loop;
end $$;
comment on function tgu.review_committed_plans is
  'Flags the committed plans of these locked spacecraft that can no longer be uploaded, '
  'and unflags those that can again.';

revoke all on all routines in schema tgu from public;
grant select on tgu.outage_in_force to tgu_reader;
grant execute on function tgu.parts_lasting, tgu.usable_parts, tgu.downtime_of, tgu.usable_among,
  tgu.usable_passes_of, tgu.is_on_pass, tgu.upload_pass to tgu_reader;

commit;
