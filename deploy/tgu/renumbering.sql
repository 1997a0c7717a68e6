-- Spacecraft are known by NORAD number. When NSI moves an id to another number, one spacecraft has two chains.
begin;

create or replace function tgu.renumberings(p_listed tgu.platform[])
returns table (spacecraft_id text, nsi_id text, former_id text)
language sql stable
begin atomic
  select p.spacecraft_id, p.nsi_id, former.spacecraft_id
  from unnest(p_listed) p
  join tgu.spacecraft_snapshot former on former.nsi_id = p.nsi_id and former.spacecraft_id <> p.spacecraft_id
  where p.active
    and not exists (
      select from tgu.spacecraft_snapshot c where c.spacecraft_id = p.spacecraft_id and c.nsi_id = p.nsi_id and c.active)
    and (former.active or exists (
      select from tgu.planned_plan plan
      where plan.spacecraft_id = former.spacecraft_id and plan.is_committed and plan.end_time > core.now()));
end;
comment on function tgu.renumberings is
  'The spacecraft that this list gives the NSI id of another, which is active or has a committed plan ahead.';

create or replace function tgu.hold_renumbered(p_spacecraft_id text, p_nsi_id text, p_former_id text) returns void
language plpgsql as $$
declare
  v_committed_until constant timestamptz := (
    select max(p.end_time) from tgu.planned_plan p
    where p.spacecraft_id = p_former_id and p.is_committed and p.end_time > core.now());
  v_note constant text := format('NSI moved its id %L here from spacecraft %s, %s.', p_nsi_id, p_former_id,
    coalesce('whose committed plans run until ' || core.iso(v_committed_until) || '. Plans of both would overlap',
      'which has no committed plan ahead'));
begin
  -- An operator's own hold keeps its reason beside this one.
  update tgu.spacecraft_planning_state s
  set held_at = coalesce(s.held_at, core.now()), hold_note = concat_ws(' ', v_note, s.hold_note), updated_at = core.now()
  where s.spacecraft_id = p_spacecraft_id;
  perform core.record_action('hold_spacecraft', p_spacecraft_id, v_note);
  perform tgu.replan_fleet('HELD');
end $$;
comment on function tgu.hold_renumbered is 'Holds a locked spacecraft that may be another under a new number, and says why.';

revoke all on all routines in schema tgu from public;

commit;
