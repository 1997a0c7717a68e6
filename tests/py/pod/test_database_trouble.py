"""A database that does not fail but hangs, turns read-only or has odd defaults."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg.conninfo import make_conninfo

from chaos.cable import Cable
from tgu_sandbox.processes import wait_until


@pytest.fixture
def cable(system):
    with Cable(f":{system.db.cluster.port}") as relay:
        relay.url = make_conninfo(system.db.url("tgu_bridge"), port=relay.server_address[1])
        yield relay


def causes(pod):
    return " ".join(entry.get("cause") or "" for entry in pod.events())


def test_a_pod_replaces_connections_that_have_stalled(system, db, cable):
    system.plan_by_hand(1, held=True)
    pod = system.pod("issue,rebuild", database_url=cable.url, database_timeout_seconds=1, poll_seconds=0.5)
    listeners = "select count(*) from pg_stat_activity where datname = current_database() and query like 'listen%%'"
    db.wait_for(listeners)

    cable.stall()
    # Not sooner: a claim that was under way could take the rebuild and lose its reply, and so wait out its lease.
    wait_until(lambda: "the database gave no answer within 1 s" in causes(pod), "the pod to notice the stall")
    db.run("select tgu.resume_spacecraft('1')")

    system.wait_for_attempt("1", "STARTED")
    db.wait_for(f"select ({listeners}) > 1")


def test_while_nothing_is_forwarded_a_pod_is_unready_and_alive(system, cable):
    pod = system.pod("http,rebuild", database_url=cable.url, database_timeout_seconds=1)
    pod.wait_until_ready()
    api = system.client(pod)

    with cable.stalled():
        began = time.monotonic()
        assert api.get("/health/ready").status_code == 503
        assert time.monotonic() - began < 10, "the probe's timeout"
        assert api.get("/health/live").status_code == 200
    pod.wait_until_ready()


def test_a_pod_issues_again_after_a_read_only_spell(system, db):
    system.plan_by_hand(1)
    db.run(f"alter database {db.name} set default_transaction_read_only = on")
    pod = system.pod("issue")
    wait_until(lambda: "read-only" in causes(pod), "the pod to say why it waits")
    assert system.attempts("1") == []

    db.run(f"alter database {db.name} reset default_transaction_read_only")

    system.wait_for_attempt("1", "STARTED")
    assert [entry for entry in pod.events() if "exception" in entry] == []


def test_a_pod_works_whatever_the_servers_defaults_are(system, db):
    for setting in (
        "standard_conforming_strings = off",
        "default_transaction_isolation = serializable",
        "array_nulls = off",
        "timezone = 'Pacific/Chatham'",
        "datestyle = 'German'",
        "intervalstyle = sql_standard",
    ):
        db.run(f"alter database {db.name} set {setting}")
    db.run("update tgu.settings set notification_before_start = '12 hours'")

    pod = system.pod()

    db.wait_for("select count(*) >= 3 from tgu.planned_plan where status = 'ACCEPTED'")
    assert [entry for entry in pod.events() if "database" in entry["event"] or entry["level"] == "error"] == []


def test_readers_that_take_every_connection_leave_the_pod_ready(system, db):
    pod = system.pod("http")
    pod.wait_until_ready()
    api = system.client(pod)
    slow = db.connect()
    slow.execute("lock table imaging.request")

    with ThreadPoolExecutor(8) as readers:
        replies = [readers.submit(api.get, "/v1/requests") for _ in range(8)]
        db.wait_for(
            """select count(*) = 4 from pg_stat_activity
               where datname = current_database() and wait_event = 'relation' and query like '%%api_%%'"""
        )
        status = api.get("/health/ready").status_code
        slow.rollback()

    assert status == 200
    assert 200 in [reply.result().status_code for reply in replies]
