begin;

do $$
begin
  if (select obj_description(oid, 'pg_extension') from pg_extension where extname = 'btree_gist') = 'installed by tgu' then
    drop extension btree_gist;
  end if;
exception when dependent_objects_still_exist then
  raise notice 'btree_gist stays: something else uses it';
end $$;

commit;
