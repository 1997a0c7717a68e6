"""Runs plpgsql_check on every PL/pgSQL routine of a fresh deployment. Any finding fails."""

import sys

import psycopg

from tgu_sandbox.postgres import Cluster
from tgu_sandbox.schema import deploy_schema

# A trigger function is checked once for each trigger that uses it, against that trigger's table.
ROUTINES = """
    select p.oid::regprocedure::text, array(
        select plpgsql_check_function(
            p.oid, coalesce(t.tgrelid, 0), fatal_errors => false, extra_warnings => true,
            oldtable => t.tgoldtable, newtable => t.tgnewtable))
    from pg_proc p
    left join pg_trigger t on t.tgfoid = p.oid
    where p.prolang = (select oid from pg_language where lanname = 'plpgsql')
      and p.pronamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops')
    order by 1
"""

with Cluster(fsync="off") as cluster:
    deploy_schema(cluster)
    with psycopg.connect(cluster.url()) as connection:
        connection.execute("create extension plpgsql_check")
        routines = connection.execute(ROUTINES).fetchall()

faulty = [(name, findings) for name, findings in routines if findings]
for name, findings in faulty:
    print(name, *findings, sep="\n  ")
print(f"plpgsql_check: {len(routines)} routines, {len(faulty)} with findings")
sys.exit(bool(faulty) or not routines)
