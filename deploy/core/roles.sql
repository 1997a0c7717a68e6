-- Roles belong to the cluster, so another database or an administrator may have made them already.
begin;

do $$
declare
  v_role text;
begin
  foreach v_role in array array['tgu_reader', 'tgu_operator', 'tgu_bridge'] loop
    if to_regrole(v_role) is null then
      execute format('create role %I nologin', v_role);
      execute format('comment on role %I is %L', v_role, 'created by tgu');
    end if;
  end loop;

  if not pg_has_role('tgu_operator', 'tgu_reader', 'member') then
    grant tgu_reader to tgu_operator;
  end if;
end $$;

commit;
