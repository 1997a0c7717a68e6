-- How pods make themselves known.
begin;

create or replace function ops.serves_bridge(p_interface integer) returns boolean
language sql immutable
return p_interface = 2;
comment on function ops.serves_bridge is
  'Whether a bridge built for this version of the SQL interface fits the schema. '
  'One that does not stays idle and unready.';

create or replace function ops.report_pod(p_pod_id text, p_roles text[]) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  insert into ops.pod (pod_id, roles, seen_at) values (p_pod_id, p_roles, core.now())
  on conflict (pod_id) do update set roles = excluded.roles, seen_at = excluded.seen_at;

  return not exists (select from ops.heartbeat h where core.is_recent(h.ran_at, '70 seconds'));
end $$;
comment on function ops.report_pod is
  'Records that a pod lives. True asks it to run the tick, because pg_cron has not.';

create or replace function ops.retire_pod(p_pod_id text) returns void
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  delete from ops.pod p where p.pod_id = p_pod_id;
end;
comment on function ops.retire_pod is 'Forgets a pod that stops cleanly.';

revoke all on all routines in schema ops from public;
grant execute on function ops.serves_bridge to tgu_reader, tgu_bridge;
grant execute on function ops.report_pod, ops.retire_pod to tgu_bridge;

commit;
