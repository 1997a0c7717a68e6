"""Leases, crashes and hand-overs, on real pods."""

import signal

from tgu_sandbox.ballistics import BALLISTICS, Fault
from tgu_sandbox.processes import wait_until

FLEET = ["90001", "90002", "90003"]


def plans(db):
    return db.rows("select plan_id, start_time, end_time, kpp_id, status from tgu.planned_plan order by plan_id")


def test_a_new_pod_goes_on_from_the_database_alone(system, db):
    first = system.pod("sync,refresh")
    db.wait_for("select count(*) = 3 from tgu.spacecraft_visibility_snapshot")
    first.stop(signal.SIGKILL)
    assert plans(db) == []
    system.ballistics.requests.clear()

    second = system.pod("rebuild")
    system.wait_until_planned()
    second.stop(signal.SIGKILL)
    planned = plans(db)

    db.run("select tgu.request_rebuild(spacecraft_id) from tgu.spacecraft_snapshot")
    db.run("update tgu.settings set issuing_enabled = false, notification_before_start = '5 hours'")
    system.pod("rebuild,issue")
    system.wait_until_planned()
    assert plans(db) == planned

    db.run("update tgu.settings set issuing_enabled = true")
    issued = {system.wait_for_attempt(spacecraft, "STARTED").plan_id for spacecraft in FLEET}
    assert issued < {plan.plan_id for plan in planned}
    assert system.ballistics.requests == {}


def test_a_job_that_outlasts_its_lease_keeps_it_and_sigterm_hands_it_back_unspent(system, db):
    db.run("select sandbox.set_clock(core.now(), true)")
    db.run("update core.settings set worker_lock_ttl = '3 seconds'")
    system.ballistics.faults[90001] = Fault.HANG
    pod = system.pod("sync,refresh", fetch_timeout_seconds=600)
    wait_until(lambda: system.ballistics.requests[90001], "the fetch")
    claimed = system.job("REFRESH", 90001)

    db.wait_for("select core.now() > %s + interval '0.5 seconds'", claimed.locked_until)
    renewed = system.job("REFRESH", 90001)
    assert (renewed.lease, renewed.attempts) == (claimed.lease, 1)
    assert renewed.locked_until > claimed.locked_until

    assert pod.stop() == 0
    handed_back = system.job("REFRESH", 90001)
    assert (handed_back.status, handed_back.attempts, handed_back.last_error) == ("PENDING", 0, None)


def test_a_job_that_always_crashes_its_pod_fails_alone(system, db):
    db.run("update core.settings set max_job_attempts = 3")
    db.run("select test.sync(90001, 90002, 90003)")
    system.ballistics.faults[BALLISTICS] = Fault.HANG  # whatever runs beside it dies with it
    for crashes in range(3):
        pod = system.pod("refresh")
        wait_until(lambda: system.ballistics.requests[90001] > crashes, "the fatal job")  # noqa: B023
        pod.stop(signal.SIGKILL)
        system.travel(seconds=301)
    system.ballistics.faults = {90001: Fault.HANG}

    system.pod("refresh")

    db.wait_for("select bool_and(status in ('DONE', 'FAILED')) from tgu.visibility_refresh_job")
    assert [system.job("REFRESH", key).status for key in FLEET] == ["FAILED", "DONE", "DONE"]
    assert "pod stopped" in system.job("REFRESH", 90001).last_error
