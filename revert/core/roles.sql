begin;

do $$
declare
  v_role text;
begin
  for v_role in
    select rolname from pg_roles
    where rolname in ('tgu_reader', 'tgu_operator', 'tgu_bridge')
      and shobj_description(oid, 'pg_authid') = 'created by tgu'
  loop
    execute format('drop role %I', v_role);
  end loop;
exception when dependent_objects_still_exist or insufficient_privilege then
  raise notice 'The tgu roles stay: %', sqlerrm;
end $$;

commit;
