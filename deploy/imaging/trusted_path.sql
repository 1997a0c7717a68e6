-- Functions that run as the owner find PostGIS on their search path. Whoever may create in its schema could put a
-- closer match for one of its functions there, and so run code as the owner.
begin;

create or replace function imaging.search_path_risks() returns table (risk text, remedy text)
language sql stable
begin atomic
  with home as (
    select n.oid, n.nspowner, n.nspacl from pg_namespace n
    join pg_extension e on e.extnamespace = n.oid and e.extname = 'postgis'
  ), trusted as (
    select r.oid from pg_roles r, home, pg_namespace ours
    where ours.nspname = 'imaging'
      and (pg_has_role(r.oid, ours.nspowner, 'member') or pg_has_role(r.oid, home.nspowner, 'member'))
    union
    select e.extowner from pg_extension e where e.extname = 'postgis')
  select format('%s may create in schema %s, which holds PostGIS', grantee.name, home.oid::regnamespace),
    format('As an administrator: revoke create on schema %s from %s;', home.oid::regnamespace, grantee.name)
  from home, aclexplode(home.nspacl) a, coalesce(nullif(a.grantee, 0)::regrole::text, 'public') grantee (name)
  where a.privilege_type = 'CREATE' and a.grantee not in (select t.oid from trusted t)

  union all
  select format('%s owns %s, which could stand in for a part of PostGIS or PostgreSQL', o.owner::regrole, o.name),
    format('Drop it, or move it out of schema %s.', home.oid::regnamespace)
  from home, lateral (
    select p.proowner, 'function ' || p.oid::regprocedure::text from pg_proc p
    where p.pronamespace = home.oid and exists (
      select from pg_proc twin
      where twin.proname = p.proname and twin.proowner <> p.proowner
        and twin.pronamespace in (home.oid, 'pg_catalog'::regnamespace))
    union all
    select p.oprowner, 'operator ' || p.oid::regoperator::text from pg_operator p where p.oprnamespace = home.oid
  ) o (owner, name)
  where o.owner not in (select t.oid from trusted t);
end;
comment on function imaging.search_path_risks is
  'Each way in which another role could get its code run by the imaging functions. Empty when there is none.';

create or replace procedure imaging.find_postgis()
language plpgsql as $$
begin
  perform core.refuse('TG409', r.risk, r.remedy) from imaging.search_path_risks() r;
  perform set_config('search_path', format('pg_catalog, %s, pg_temp', e.extnamespace::regnamespace), true)
  from pg_extension e
  where e.extname = 'postgis';
end $$;

call imaging.find_postgis();

revoke all on all routines in schema imaging from public;

commit;
