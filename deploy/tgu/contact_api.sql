-- The read-only routes of contacts.
begin;

create or replace function tgu.find_contacts(
  p_spacecraft_id text, p_kpp_id text, p_from timestamptz, p_to timestamptz,
  p_limit integer default null, p_after uuid default null)
returns table (
  kpp_id text, contact_start_time timestamptz, contact_end_time timestamptz, spacecraft_id text, spacecraft_name text,
  status text, plan_id uuid, updated_at timestamptz)
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_custom_plan set jit = off as $$
declare
  v_after constant tgu.planned_plan := tgu.plan_after(p_after);
begin
  return query
  select c.kpp_id, c.contact_start, c.contact_end, c.spacecraft_id,
    (select s.name from tgu.spacecraft_snapshot s where s.spacecraft_id = c.spacecraft_id),
    c.status::text, c.plan_id, (select p.updated_at from tgu.planned_plan p where p.plan_id = c.plan_id)
  from tgu.contacts c
  where (p_spacecraft_id is null or c.spacecraft_id = p_spacecraft_id)
    and (p_kpp_id is null or c.kpp_id = p_kpp_id)
    and (p_from is null or c.contact_end > p_from)
    and (p_to is null or c.contact_start < p_to)
    and (p_after is null or (c.contact_start, c.kpp_id, c.spacecraft_id, c.plan_id)
      > (v_after.contact_start, v_after.kpp_id, v_after.spacecraft_id, v_after.plan_id))
  order by c.contact_start, c.kpp_id, c.spacecraft_id, c.plan_id
  limit p_limit;
  if not found then
    perform tgu.require_known(p_spacecraft_id, p_kpp_id);
  end if;
end $$;
comment on function tgu.find_contacts is
  'GET /api/contacts, in each of its forms: rows of tgu.contacts, by start. With no limit, all from one snapshot.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.find_contacts to tgu_bridge;

commit;
