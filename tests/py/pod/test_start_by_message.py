"""Real pods, with start_by_message on, against a gateway that loses calls and answers."""

import signal

import grpc
import pytest

from tgu_sandbox.processes import wait_until


@pytest.fixture
def system(system):
    system.plan_by_hand(1)
    system.db.run("update tgu.settings set start_by_message = true")
    return system


def test_a_start_whose_answer_is_lost_is_sent_again_and_makes_one_process(system):
    system.gateway.faults.cut_after_create = True
    system.pod("issue")

    wait_until(lambda: len(system.gateway.calls) == 2 and system.gateway.calls[1].status, "the second call")

    assert [call.status.name for call in system.gateway.calls] == ["UNAVAILABLE", "ALREADY_EXISTS"]
    attempt = system.wait_for_attempt("1", "STARTED")
    [instance] = system.gateway.instances
    assert (attempt.attempt_no, str(attempt.attempt_id)) == (1, instance.variables["satellitePlanAttemptId"])


def test_a_start_that_never_arrived_gets_through_once_the_gateway_is_well(system):
    system.gateway.faults.refuse = grpc.StatusCode.UNAVAILABLE
    system.pod("issue")
    system.db.wait_for("select sends = 2 and report_by = test.at('1 s') from tgu.plan_issue_attempt")

    system.gateway.heal()
    system.travel(seconds=1)

    assert (system.wait_for_attempt("1", "STARTED").sends, len(system.gateway.instances)) == (3, 1)


@pytest.mark.parametrize("fault", ["hang", "hang_after_create"])
def test_another_pod_finishes_the_start_of_a_killed_one(system, fault):
    setattr(system.gateway.faults, fault, True)
    doomed = system.pod("issue")
    wait_until(lambda: system.gateway.calls, "the first call")
    doomed.stop(signal.SIGKILL)
    wait_until(lambda: system.gateway.calls[0].status, "the gateway to see that its caller has gone")
    system.gateway.heal()

    system.travel(minutes=5)
    system.pod("issue")

    assert (system.wait_for_attempt("1", "STARTED").attempt_no, len(system.gateway.instances)) == (1, 1)
    assert system.db.value("select count(*) from tgu.status_change where to_status = 'AMBIGUOUS'") == 0
