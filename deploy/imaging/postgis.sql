-- PostGIS as found, else created here. A comment records which, so that a revert spares an install that is not ours.
begin;

do $$
begin
  if not exists (select from pg_extension where extname = 'postgis') then
    create extension postgis;
    comment on extension postgis is 'installed by tgu';
  end if;
exception when insufficient_privilege then
  raise insufficient_privilege using
    message = format('PostGIS is not installed in database %s, and %s may not install it', current_database(), user),
    hint = 'Have an administrator run "create extension postgis" in this database.';
end $$;

commit;
