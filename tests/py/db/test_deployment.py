"""Deploy, verify and revert as an owner who is no superuser. Roles belong to a cluster, so this has its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.database import Database
from tgu_bridge.db.sqitch import libpq_environment
from tgu_sandbox.postgres import CRON_DATABASE, Cluster, server_program
from tgu_sandbox.schema import OWNER, create_database

CHECKOUT = Path(__file__).parents[3]
pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def own_cluster():
    with Cluster(fsync="off") as running:
        yield running


def run(*command, **environment):
    done = subprocess.run(command, cwd=CHECKOUT, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def tgu_db(database, *arguments):
    return run(sys.executable, "-m", "tgu_bridge", "db", *arguments, TGU_DATABASE_URL=database.url(OWNER))


def contents(database):
    """Everything in the database but sqitch's own log, and the cluster's roles."""
    dump = run(server_program("pg_dump"), "--exclude-schema=sqitch", **libpq_environment(database.url()))
    lines = [line for line in dump.splitlines() if not line.startswith(("\\", "SELECT pg_catalog.setval('cron."))]
    return lines, database.column("select rolname from pg_roles order by 1")


def test_a_revert_leaves_nothing_and_after_a_second_deploy_pg_cron_ticks(own_cluster):
    create_database(own_cluster)
    with Database(own_cluster, CRON_DATABASE) as database:
        before = contents(database)
        tgu_db(database, "deploy")
        tgu_db(database, "verify")
        assert database.rows("select schedule, username from cron.job") == [("* * * * *", OWNER)]
        tgu_db(database, "revert", "--yes")
        assert contents(database) == before

        tgu_db(database, "deploy")
        assert "up-to-date" in tgu_db(database, "status")
        # pg_cron's shortest period is a minute. The same job run at start-up needs no such wait.
        database.run("update cron.job set schedule = '@reboot'")

    own_cluster.crash()
    own_cluster.start()
    with Database(own_cluster, CRON_DATABASE) as database:
        # The turn of a minute may have run it before the restart too.
        database.wait_for("""
            select count(*) from cron.job_run_details
            where status = 'succeeded' and start_time > pg_postmaster_start_time()""")
        steps = database.column("select step from ops.heartbeat where last_error is null order by 1")
        assert steps == database.value("select enum_range(null::ops.step)::text[]")
        assert database.value("select status from core.job where kind = 'SYNC'") == "PENDING"

        database.run(
            "insert into cron.job_run_details (runid, username, command, start_time) "
            "values (-1, %s, 'call ops.tick()', now() - interval '91 days')",
            OWNER,
        )
        database.run("call ops.tick()")
        assert database.value("select min(runid) from cron.job_run_details") > 0


def test_plain_sqitch_deploys_beside_pg_cron_and_its_revert_spares_a_pgmq_that_was_there(own_cluster):
    create_database(own_cluster, "elsewhere")
    with Database(own_cluster, "elsewhere") as database:
        owner = libpq_environment(database.url(OWNER)) | {"SQITCH_FULLNAME": "test", "SQITCH_EMAIL": "test@localhost"}
        run("psql", "--quiet", "--set=ON_ERROR_STOP=1", "--file=.venv/pgmq.sql", **owner)
        before = contents(database)

        assert "cron.schedule_in_database" in run("sqitch", "deploy", **owner)
        database.run("call ops.tick()")
        assert database.rows("select from ops.heartbeat where last_error is not null") == []

        run("sqitch", "revert", "-y", **owner)
        assert contents(database) == before
