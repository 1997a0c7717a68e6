import subprocess

import psycopg

from support.database import Database
from tgu_bridge.db.sqitch import run_sqitch
from tgu_sandbox.postgres import server_program

ACROSS_THE_SEAM = "POLYGON((179 0,-179 0,-179 1,179 1,179 0))"
EAST_OF_IT = '{"type": "Polygon", "coordinates": [[[-180, 0], [-170, 0], [-170, 1], [-180, 1], [-180, 0]]]}'


def empty_database(cluster, name):
    with psycopg.connect(cluster.url("postgres"), autocommit=True) as admin:
        admin.execute(f"create database {name}")
    return Database(cluster, name)


def sqitch(database, *arguments):
    done = run_sqitch(database.url(), *arguments, capture=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_postgis_may_live_in_another_schema_and_a_dump_restores(cluster):
    with empty_database(cluster, "gis_apart") as source, empty_database(cluster, "gis_restored") as restored:
        source.run('create schema "GIS"; create extension postgis schema "GIS"')
        sqitch(source, "deploy", "--verify")
        source.run("select imaging.create_request(%s, 'yesterday', 'tomorrow', 'OPTICS')", ACROSS_THE_SEAM)

        dump = subprocess.check_output([server_program("pg_dump"), "--format=custom", source.url()])
        subprocess.run([server_program("pg_restore"), "--exit-on-error", "-d", restored.url()], input=dump, check=True)

        restored.run("set role tgu_operator; set search_path = ''")
        restored.run("select imaging.apply_route('r', %s, now(), now())", EAST_OF_IT)
        restored.run("select imaging.rebuild_grid()")
        assert restored.value("select covered_percent from imaging.progress") == 50
        assert len(restored.rows("table imaging.priority_map")) == 2
        assert restored.value("select imaging.area_km2(area) from imaging.remaining_area") > 12_000
        assert restored.value("select imaging.retract_route('r', 'blurred')") == 1
