"""The steps are those of docs/guarantees.md."""

import signal
import subprocess
from contextlib import ExitStack

from chaos.judge import Judge
from chaos.run import backlog, what_stays
from chaos.traffic import Traffic
from support.database import Database
from support.system import System
from tgu_sandbox.ballistics import BALLISTICS, Fault
from tgu_sandbox.postgres import CRON_DATABASE, Cluster, server_program
from tgu_sandbox.processes import wait_until
from tgu_sandbox.schema import OWNER, deploy_schema, install_clock

RESCHEDULE = "select cron.unschedule('tgu-tick'); select cron.schedule('tgu-tick', '* * * * *', 'call ops.tick()')"
PENDING = """
    select (select count(*) from core.job where kind = 'REFRESH' and status = 'RUNNING') as running,
           (select count(*) from core.job where kind = 'REBUILD' and status = 'PENDING') as waiting,
           (select count(*) from tgu.plan_issue_attempt where is_open) as attempts,
           (select count(*) from core.outbox) as events"""


def run(program, *arguments):
    done = subprocess.run([server_program(program), *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def dump_and_restore(old, new, folder):
    roles = run("pg_dumpall", "--roles-only", "--dbname", old.url())
    run("pg_dump", "--format=custom", "--file", folder / "tgu.dump", old.url())

    # The new cluster has its own superuser.
    (folder / "roles.sql").write_text("".join(line for line in roles.splitlines(True) if "ROLE postgres" not in line))
    run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", folder / "roles.sql", new.url("postgres"))
    run("pg_restore", "--create", "--exit-on-error", "--dbname", new.url("postgres"), folder / "tgu.dump")
    # pg_cron's job comes with the dump, but still names the old server's port.
    run("psql", "--no-psqlrc", "--command", RESCHEDULE, new.url(user=OWNER))


def leave_work_pending(system):
    """Jobs under a dead pod's lease, rebuilds and events that nobody has taken, and decisions still in Kafka."""
    db = system.db
    db.run("update core.settings set worker_lock_ttl = '3 seconds'")
    db.run("update tgu.settings set notification_before_start = '12 hours'")
    planner = system.pod(only="sync,refresh,rebuild,issue")
    db.wait_for("select count(*) = 3 from tgu.plan_issue_attempt where status = 'STARTED'")
    assert planner.stop() == 0

    system.ballistics.faults[BALLISTICS] = Fault.HANG
    receiver = system.pod(only="signals,routes,refresh")
    Traffic(system).burst()
    db.run("select tgu.request_rebuild(spacecraft_id) from tgu.spacecraft_snapshot")
    wait_until(lambda: all(db.rows(PENDING)[0]), "work of every kind to be pending")
    receiver.stop(signal.SIGKILL)
    system.ballistics.heal()


def test_a_dump_with_work_pending_restores_into_a_new_cluster_and_the_work_goes_on(kafka, tmp_path):
    old, new = Cluster(fsync="off"), Cluster(fsync="off")
    new.password = old.password
    with old, new, ExitStack() as stack:
        deploy_schema(old)
        install_clock(old.url())
        system = stack.enter_context(System(stack.enter_context(Database(old, CRON_DATABASE)), kafka))
        leave_work_pending(system)

        dump_and_restore(old, new, tmp_path)
        old.crash()
        db = system.db = stack.enter_context(Database(new, CRON_DATABASE))
        assert all(db.rows(PENDING)[0])
        system.pod(database_url=db.url("tgu_bridge"))

        db.wait_for("select count(*) >= 6 from tgu.planned_plan where status = 'ACCEPTED'")
        assert what_stays(lambda: backlog(system)) == []
        assert Judge(system).violations() == []
        assert system.breaches() == []
        assert db.rows("select username, nodeport, command from cron.job") == [
            ("tgu_owner", new.port, "call ops.tick()")
        ]
