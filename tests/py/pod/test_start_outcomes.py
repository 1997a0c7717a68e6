"""One start at a time, through the route that issues a plan by hand, on a machine and a session in odd zones."""

import grpc
import pytest

from support.system import shared_system

REFUSALS = [
    "NOT_FOUND",
    "FAILED_PRECONDITION",
    "INVALID_ARGUMENT",
    "RESOURCE_EXHAUSTED",
    "UNAUTHENTICATED",
    "PERMISSION_DENIED",
]
OTHERS = [status.name for status in grpc.StatusCode if status.name not in ("OK", *REFUSALS)]


@pytest.fixture(scope="module")
def system(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        system.fleet = system.plan_by_hand(25)
        system.environment |= {"TZ": "Pacific/Chatham", "PGTZ": "America/St_Johns", "PGDATESTYLE": "German"}
        system.api = system.client(system.pod("http", test_controller_enabled=True, wire_timezone="Europe/Moscow"))
        yield system


@pytest.fixture
def issue(system):
    def issue_next():
        spacecraft = next(system.fleet)
        plan_id = system.db.value("select (test.plan_at('1h', %s)).plan_id", spacecraft)
        system.api.post(f"/test/tgu/plans/{plan_id}/issue").raise_for_status()
        [attempt] = system.attempts(spacecraft)
        [call] = system.calls_for(spacecraft)
        return attempt, call

    system.gateway.heal()
    system.gateway.on_create = None
    return issue_next


def test_the_process_gets_its_variables_with_times_in_the_wire_zone(issue):
    attempt, call = issue()

    assert call.process_id == "createSatelliteMission"
    assert call.variables == {
        "spacecraftId": attempt.spacecraft_id,
        "satellitePlanId": str(attempt.plan_id),
        "satellitePlanAttemptId": str(attempt.attempt_id),
        "planStartTime": "2026-03-01T04:00:00",
        "planEndTime": "2026-03-01T10:00:00",
        "contactStartTime": "2026-03-01T04:00:00",
        "contactEndTime": "2026-03-01T04:10:00",
        "kppId": "A",
    }
    assert (attempt.status, attempt.plan_status) == ("STARTED", "WAITING_DECISION")


@pytest.mark.parametrize("status", REFUSALS)
def test_a_documented_refusal_fails_the_attempt_and_returns_the_plan(system, issue, status):
    system.gateway.faults.refuse = grpc.StatusCode[status]

    attempt, _ = issue()

    assert (attempt.status, attempt.plan_status) == ("FAILED", "PLANNED")
    assert attempt.start_error == f"{status}: Refused by the stand-in"


@pytest.mark.parametrize("status", OTHERS)
def test_any_other_status_is_ambiguous_and_the_call_is_not_repeated(system, issue, status):
    system.gateway.faults.refuse = grpc.StatusCode[status]

    attempt, _ = issue()

    assert (attempt.status, attempt.plan_status) == ("AMBIGUOUS", "START_AMBIGUOUS")
    assert attempt.start_error.startswith(status)


def test_a_call_that_is_cut_after_the_instance_was_made_is_ambiguous(system, issue):
    system.gateway.faults.cut_after_create = True

    attempt, _ = issue()

    assert (attempt.status, attempt.process_instance_key) == ("AMBIGUOUS", None)


def test_the_claim_is_committed_and_no_transaction_is_open_during_the_call(system, issue):
    seen = []
    system.gateway.on_create = lambda instance: seen.extend(
        system.db.rows(
            """select a.status, (
                 select count(*) from pg_stat_activity
                 where datname = current_database() and usename = 'tgu_bridge' and state like 'idle in trans%%')
               from tgu.plan_issue_attempt a join tgu.spacecraft_planning_state using (spacecraft_id)
               where a.attempt_id = %s
               for update nowait""",
            instance.variables["satellitePlanAttemptId"],
        )
    )

    issue()

    assert seen == [("STARTING", 0)]
