import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from chaos.judge import Judge
from chaos.run import backlog, what_stays
from chaos.traffic import Traffic
from tgu_sandbox.postgres import hand_over, unprivileged
from tgu_sandbox.processes import LOOPBACK, free_port, stop_process, wait_until


@pytest.fixture
def pooled_url(db):
    """PgBouncer in transaction mode, with fewer server connections than the pods have clients."""
    port = free_port()
    url = db.url("tgu_bridge").replace(f":{db.cluster.port}/", f":{port}/")
    with tempfile.TemporaryDirectory(prefix="tgu-pgbouncer-") as name:
        folder = Path(name)
        hand_over(folder)
        (folder / "users.txt").write_text(f'"tgu_bridge" "{db.cluster.password}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={LOOPBACK} port={db.cluster.port}\n"
            f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users.txt\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        process = subprocess.Popen([program, "--quiet", "pgbouncer.ini"], cwd=folder, **unprivileged())

        def accepts_connections():
            with suppress(psycopg.OperationalError), psycopg.connect(url):
                return True

        try:
            wait_until(accepts_connections, "PgBouncer to start")
            yield url
        finally:
            stop_process(process, signal.SIGKILL)


@pytest.mark.parametrize("listens", [True, False], ids=["woken over a direct URL", "polling"])
def test_pods_do_all_their_work_through_a_transaction_pooler(pooled_url, system, listens):
    db = system.db
    db.run("update tgu.settings set notification_before_start = '12 hours'")
    wakeups = {"database_listen_url": db.url("tgu_bridge"), "poll_seconds": 60} if listens else {"poll_seconds": 0.5}
    pods = [system.pod(database_url=pooled_url, **wakeups) for _ in range(2)]
    db.wait_for("select count(*) >= 6 from tgu.planned_plan where status = 'ACCEPTED'", timeout=50)

    Traffic(system).burst()

    assert what_stays(lambda: backlog(system)) == []
    assert Judge(system).violations() == []
    assert db.value("select count(*) from imaging.request where status = 'COMPLETED'") > 0
    assert [event for pod in pods for event in pod.events() if "database" in event["event"]] == []
    assert [event for pod in pods for event in pod.events("restarting")] == []
