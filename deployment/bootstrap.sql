-- What an administrator does once, before the first `tgu db deploy`:
--   OWNER_PASSWORD=… BRIDGE_PASSWORD=… psql postgresql://admin@host/postgres -f bootstrap.sql
\set ON_ERROR_STOP on
\set owner_password ''
\set bridge_password ''
\getenv owner_password OWNER_PASSWORD
\getenv bridge_password BRIDGE_PASSWORD

select :'owner_password' = '' or :'bridge_password' = '' as no_password \gset
\if :no_password
  do $$ begin raise 'set OWNER_PASSWORD and BRIDGE_PASSWORD'; end $$;
\endif

begin;
create role tgu_owner login password :'owner_password';
create role tgu_bridge login password :'bridge_password';
create role tgu_reader;
create role tgu_operator in role tgu_reader;
-- An administrator who is no superuser may give a database only to a role that it belongs to.
grant tgu_owner to current_user;
commit;

create database tgu owner tgu_owner encoding 'UTF8' template template0;
\connect tgu
create extension postgis;

select current_setting('cron.database_name', true) is not distinct from 'tgu' as cron_is_here \gset
\if :cron_is_here
  create extension pg_cron;
  grant usage on schema cron to tgu_owner;
\else
  \warn 'pg_cron is not set up for database tgu: see "pg_cron in another database" in docs/deployment.md.'
\endif
