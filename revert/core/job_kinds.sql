-- PostgreSQL cannot drop a label from an enum. So this builds the type anew, and restores from the catalog the
-- functions and views that go with the old one.
begin;
set local search_path = pg_catalog, pg_temp;
set local client_min_messages = warning;

select pgmq.drop_queue(queue) from unnest(array['tgu_lookup', 'tgu_fleet', 'tgu_forecast']) queue;
delete from core.job where kind in ('LOOKUP', 'FLEET', 'FORECAST');

create temporary table saved on commit drop as
with object (class, id, namespace, kind, definition, privileges) as (
  select p.tableoid, p.oid, p.pronamespace, 'routine', pg_get_functiondef(p.oid), p.proacl
  from pg_proc p where p.prokind <> 'a'
  union all
  select c.tableoid, c.oid, c.relnamespace, 'table',
    format('create view %s%s as %s', c.oid::regclass, ' with (' || array_to_string(c.reloptions, ', ') || ')',
      pg_get_viewdef(c.oid)), c.relacl
  from pg_class c where c.relkind = 'v')
select o.class, o.id, concat_ws(E';\n', o.definition,
  (select string_agg(format('comment on %s %s is %L',
     case when d.objsubid > 0 then 'column' else part.type end, part.identity, d.description), ';')
   from pg_description d, pg_identify_object(d.classoid, d.objoid, d.objsubid) part
   where (d.classoid, d.objoid) = (o.class, o.id)),
  (select format('revoke all on %s %s from public;', o.kind, named.identity) || string_agg(
     format('grant %s on %s %s to %s', a.privilege_type, o.kind, named.identity,
       coalesce(nullif(a.grantee, 0)::regrole::text, 'public')), ';' order by a.ordinality)
   from aclexplode(o.privileges) with ordinality a)) as script
from object o, pg_identify_object(o.class, o.id, 0) named
where o.namespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops');

select distinct case d.classid
  when 'pg_proc'::regclass then format('drop routine if exists %s cascade', d.objid::regprocedure)
  else format('drop view if exists %s cascade', (select r.ev_class::regclass from pg_rewrite r where r.oid = d.objid))
  end
from pg_depend d
where d.classid in ('pg_proc'::regclass, 'pg_rewrite'::regclass)
  and d.refobjid in ('core.job_kind'::regtype, 'core.job_kind[]'::regtype, 'core.job'::regclass)
\gexec

alter type core.job_kind rename to wider_job_kind;
create type core.job_kind as enum ('SYNC', 'REFRESH', 'REBUILD', 'PUBLISH');
comment on type core.job_kind is
  'SYNC reads the fleet, REFRESH a spacecraft''s passes, REBUILD its chain; PUBLISH sends a key''s outgoing events. '
  'A transaction locks jobs in this order.';
alter table core.job alter kind type core.job_kind using kind::text::core.job_kind;
drop type core.wider_job_kind;

-- Each round restores what it can, which gives the next round what it lacked.
do $$
declare
  v_scripts text[] := array(
    select s.script from pg_temp.saved s where (pg_identify_object(s.class, s.id, 0)).identity is null order by s.id);
  v_waiting text[];
  v_script  text;
  v_error   text;
begin
  while v_scripts <> '{}' loop
    v_waiting := '{}';
    foreach v_script in array v_scripts loop
      begin
        execute v_script;
      exception when undefined_function or undefined_table or undefined_object then
        v_waiting := v_waiting || v_script;
        v_error := sqlerrm;
      end;
    end loop;
    if v_waiting = v_scripts then
      raise 'cannot restore what depends on core.job_kind: %', v_error;
    end if;
    v_scripts := v_waiting;
  end loop;
end $$;

commit;

-- The catalog gives these back with other names for their unnamed columns. The released scripts give them exactly.
\ir ../../released/deploy/ops/planning_findings@v0.1.0.sql
\ir ../../released/deploy/ops/system_findings@v0.1.0.sql
\ir ../../released/deploy/ops/metrics@v0.1.0.sql
