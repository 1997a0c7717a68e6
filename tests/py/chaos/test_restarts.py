"""Routine work on the pods or the gateway must not cost an operator's time."""

import threading

from support.system import System
from tgu_sandbox.processes import wait_until

EVER_AMBIGUOUS = "select count(*) from tgu.status_change where to_status = 'AMBIGUOUS'"
ACCEPTED = "select count(distinct spacecraft_id) from tgu.planned_plan where status = 'ACCEPTED'"


def test_a_rolling_restart_during_starts_leaves_none_ambiguous(db, kafka):
    with System(db, kafka, spacecraft=60) as system:
        db.run("update tgu.settings set notification_before_start = '2 days'")
        replies = threading.Event()
        system.gateway.on_create = lambda _: replies.wait(60)
        # Small batches, or two pods could hold every spacecraft and leave the third nothing to start.
        pods = [system.pod(zeebe_timeout_seconds=120, zeebe_concurrency=8) for _ in range(3)]

        def is_starting(pod):
            names = [event["pod"] for event in pod.events("started")]
            query = "select count(*) from tgu.plan_issue_attempt where status = 'STARTING' and claimed_by = any (%s)"
            return db.value(query, names)

        for pod in pods:
            replies.clear()
            wait_until(lambda pod=pod: is_starting(pod), "a start in flight")
            pod.process.terminate()
            wait_until(lambda pod=pod: pod.events("stopping"), "the pod to hear the signal")
            replies.set()
            wait_until(lambda pod=pod: not is_starting(pod), "its report")
            replies.clear()  # or the others could use up the plans while it exits
            assert pod.process.wait(60) == 0
            assert not is_starting(pod)
            pod.start()
        db.run("update tgu.settings set issuing_enabled = false")
        replies.set()

        db.wait_for("select bool_and(status = 'ACCEPTED' and process_instance_key > 0) from tgu.plan_issue_attempt")
        assert db.value(EVER_AMBIGUOUS) == 0
        assert db.value("select count(*) from tgu.plan_issue_attempt") == len(system.gateway.calls)


def test_a_gateway_that_is_down_before_the_claim_leaves_none_ambiguous(system):
    db = system.db
    db.run("update tgu.settings set notification_before_start = '4 hours'")
    system.gateway.stop()
    pod = system.pod()

    wait_until(lambda: len(pod.events("not issuing while the gateway is down")) >= 2, "the pod to hold back")
    assert db.value("select count(*) from tgu.plan_issue_attempt") == 0
    system.gateway.start()
    wait_until(lambda: db.value(ACCEPTED) == 3, "the first plans")

    # Now it goes away under an open channel.
    db.wait_for("select not exists (select from tgu.next_issue where due_at <= core.now() or waits_for is not null)")
    attempts, refusals = len(system.gateway.calls), len(pod.events("not issuing while the gateway is down"))
    system.gateway.stop()
    db.run("update tgu.settings set notification_before_start = '12 hours'")
    wait_until(lambda: len(pod.events("not issuing while the gateway is down")) > refusals, "the pod to hold back")
    assert db.value("select count(*) from tgu.plan_issue_attempt") == attempts
    system.gateway.start()

    wait_until(lambda: len(system.gateway.instances) > attempts, "issuing to go on")
    assert db.value(EVER_AMBIGUOUS) == 0
