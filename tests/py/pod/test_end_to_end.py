from collections import Counter

from support.system import System


def test_three_pods_that_boot_together_start_each_attempt_once(db, kafka):
    with System(db, kafka, spacecraft=40) as system:
        system.gateway.reject_rate = 0.2
        db.run("update tgu.settings set notification_before_start = '20 hours', min_attempt_interval = '0'")
        pods = [system.pod() for _ in range(3)]

        db.wait_for(
            """select count(*) = 40 and bool_and(waits_for is null and due_at > core.now()) from tgu.next_issue"""
        )

        attempts = db.rows("select attempt_id::text, process_instance_key, status from tgu.plan_issue_attempt")
        starts = Counter(call.variables["satellitePlanAttemptId"] for call in system.gateway.calls)
        assert starts == {attempt.attempt_id: 1 for attempt in attempts}
        assert {attempt.status for attempt in attempts} == {"ACCEPTED", "REJECTED"}
        assert len(attempts) > 120
        assert system.breaches() == []
        assert [pod.stop() for pod in pods] == [0, 0, 0]
        assert db.value("select count(*) from ops.pod") == 0
        assert set(db.column("select process_instance_key from tgu.plan_issue_attempt")) == {
            instance.key for instance in system.gateway.instances
        }
