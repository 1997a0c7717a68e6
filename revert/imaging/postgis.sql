begin;

do $$
begin
  if (select obj_description(oid, 'pg_extension') from pg_extension where extname = 'postgis') = 'installed by tgu' then
    drop extension postgis;
  end if;
exception when dependent_objects_still_exist then
  raise warning 'PostGIS stays: objects that are not tgu''s depend on it';
end $$;

commit;
