"""What `tgu db deploy` and `tgu doctor` say of a database that is not as the schema needs."""

import re
from pathlib import Path

import psycopg
import pytest

from support.database import Database
from support.system import run_tgu
from tgu_sandbox.postgres import Cluster
from tgu_sandbox.schema import OWNER, create_database, deploy_schema

MANUAL = Path(__file__).parents[3] / "docs" / "deployment.md"
OLD_PGMQ = """create schema pgmq; create table pgmq.meta ();
    create function pgmq.set_vt(text, bigint, integer) returns integer language sql return 1"""
# A private cluster shares the machine's extension folder, so the view of it is replaced instead.
OLD_PACKAGE = """create view pg_available_extensions as select 'pgmq' as name, '1.5.1' as default_version;
    alter database unfit set search_path = public, pg_catalog"""


@pytest.mark.parametrize(
    ("options", "setup", "complaint"),
    [
        ("encoding 'LATIN1' locale 'C'", "select", "encoding is LATIN1"),
        ("encoding 'SQL_ASCII' locale 'C'", "select", "encoding is SQL_ASCII"),
        ("", OLD_PGMQ, "pgmq is older than 1.8"),
        ("", OLD_PACKAGE, "offers pgmq 1.5.1"),
    ],
    ids=["Latin-1", "no encoding", "old pgmq", "old package"],
)
def test_an_unfit_database_gets_one_line_and_is_left_alone(db, options, setup, complaint):
    db.run(f"create database unfit template template0 {options}")
    try:
        with Database(db.cluster, "unfit") as unfit:
            unfit.run(setup)
            done = run_tgu("db", "deploy", database_url=unfit.url())
            assert unfit.value("select to_regnamespace('sqitch') is null")
    finally:
        db.run("drop database unfit with (force)")

    [line] = (done.stdout + done.stderr).splitlines()
    assert (done.returncode, complaint in line) == (1, True), line


def test_a_deployment_stops_while_others_may_create_beside_postgis(db):
    create_database(db.cluster, "shared_public")
    with Database(db.cluster, "shared_public") as shared:
        shared.run(
            """grant create on schema public to public;
               alter database shared_public set standard_conforming_strings = off"""
        )
        released = run_tgu("db", "deploy", "--to", "@v0.1.0", database_url=shared.url(OWNER))
        assert (released.returncode, "nonstandard" in released.stderr) == (0, False), released.stderr

        refused = run_tgu("db", "deploy", database_url=shared.url(OWNER))
        assert refused.returncode != 0
        assert "public may create in schema public" in refused.stderr

        shared.run(re.search("revoke create .*;", refused.stderr)[0])
        assert run_tgu("db", "deploy", database_url=shared.url(OWNER)).returncode == 0


@pytest.mark.parametrize(
    ("change", "topic", "finding"),
    [
        ("grant create on schema public to tgu_operator", "Search path", "tgu_operator may create in schema public"),
        (
            """create function public.st_area(integer) returns integer language sql return 1;
               alter function public.st_area(integer) owner to tgu_reader""",
            "Search path",
            "tgu_reader owns function public.st_area(integer)",
        ),
        ("alter database {} set standard_conforming_strings = off", "Defaults", "standard_conforming_strings is off"),
        ("alter database {} set default_transaction_isolation = serializable", "Defaults", "is serializable"),
        ("alter database {} set default_transaction_read_only = on", "Defaults", "read_only is on"),
    ],
    ids=["a grant", "another role's function", "strings", "isolation", "read-only"],
)
def test_the_diagnosis_finds_what_changed_after_the_deployment(db, change, topic, finding):
    def diagnosis():
        return db.connect("tgu_bridge").execute("select * from ops.diagnosis() where topic = %s", [topic]).fetchone()

    assert diagnosis().verdict == "ok"
    db.run(change.format(db.name))
    found = diagnosis()
    assert (found.verdict != "ok", finding in found.finding) == (True, True), found


def test_a_plain_administrator_schedules_the_tick_from_another_database_and_the_diagnosis_sees_it():
    [statement] = re.findall(r"^select cron\.schedule_in_database.*", MANUAL.read_text(), re.M)
    with Cluster(fsync="off", **{"cron.database_name": "postgres"}) as cluster:
        deploy_schema(cluster, "elsewhere")
        with psycopg.connect(cluster.url("postgres"), autocommit=True) as root:
            root.execute(
                f"""alter database elsewhere rename to tgu; alter database tgu set standard_conforming_strings = off;
                    create extension pg_cron; create role admin login password '{cluster.password}' in role {OWNER};
                    grant usage on schema cron to admin; grant execute on all functions in schema cron to admin"""
            )
            with psycopg.connect(cluster.url("postgres", "admin")) as admin:
                admin.execute(statement)
            root.execute("update cron.job set schedule = '@reboot'")  # rather than wait for the minute
        cluster.crash()
        cluster.start()

        with Database(cluster, "tgu") as db:
            db.wait_for("select count(*) = cardinality(enum_range(null::ops.step)) from ops.heartbeat")
            assert db.column("select last_error from ops.heartbeat where last_error is not null") == []
            assert db.value("select verdict from ops.diagnosis() where topic = 'pg_cron'") == "ok"
