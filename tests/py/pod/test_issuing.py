"""The issuer's own loop. Its poll is set to 60 s, so whatever happens sooner was woken."""

import signal
from threading import Event

import pytest

from support.cutting_proxy import CuttingProxy
from support.system import BEFORE_THE_POLL, decision_on, shared_system
from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.processes import wait_until


@pytest.fixture(scope="module")
def running(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        system.fleet = system.plan_by_hand(12, held=True)
        system.pod("issue", poll_seconds=60).wait_until_ready()
        yield system


@pytest.fixture
def shared(running):
    running.gateway.heal()
    running.gateway.on_create = None
    return running


def let_go(system, not_for="0"):
    """Makes one more spacecraft's first plan due, with no rebuild to wait for."""
    spacecraft = next(system.fleet)
    system.db.run(
        """with delayed as (update tgu.planned_plan set issue_not_before = core.now() + %s where spacecraft_id = %s)
           update tgu.spacecraft_planning_state set held_at = null, hold_note = null where spacecraft_id = %s
           returning core.wake('ISSUE')""",
        *(not_for, spacecraft, spacecraft),
    )
    return spacecraft


def test_a_notification_wakes_the_issuer_and_the_log_names_spacecraft_plan_and_attempt(shared):
    attempt = shared.wait_for_attempt(let_go(shared), "STARTED")

    [entry] = wait_until(
        lambda: [entry for entry in shared.pods[0].events("start") if entry["attempt_id"] == str(attempt.attempt_id)],
        "the log line",
    )
    assert (entry["spacecraft_id"], entry["plan_id"]) == (attempt.spacecraft_id, str(attempt.plan_id))


def test_the_timer_wakes_the_issuer_when_a_plan_falls_due_and_not_before(shared):
    shared.db.run("select sandbox.set_clock(core.now(), true)")

    attempt = shared.wait_for_attempt(let_go(shared, not_for="1 second"), "STARTED")

    due = shared.db.value("select issue_not_before from tgu.planned_plan where plan_id = %s", attempt.plan_id)
    assert attempt.created_at >= due


def test_notifications_still_arrive_after_every_connection_is_killed(shared):
    pods = "from pg_stat_activity where datname = current_database() and usename = 'tgu_bridge'"
    killed = shared.db.column(f"select pid {pods} and pg_backend_pid() <> pid")
    shared.db.run("select pg_terminate_backend(pid) from unnest(%s::integer[]) pid", killed)
    shared.db.wait_for(f"select pid {pods} and query = 'listen tgu_work' and pid <> all (%s)", killed)

    shared.wait_for_attempt(let_go(shared), "STARTED")


def test_nothing_is_claimed_while_the_gateway_is_down(shared):
    shared.gateway.stop()
    spacecraft = let_go(shared)
    wait_until(lambda: shared.pods[0].events("not issuing while the gateway is down"), "a failed probe")
    assert shared.attempts(spacecraft) == []

    shared.gateway.start()

    assert shared.wait_for_attempt(spacecraft, "STARTED").attempt_no == 1


def test_neither_an_ambiguous_start_nor_a_silent_process_is_issued_again(shared):
    shared.gateway.faults.cut_after_create = True
    ambiguous = shared.wait_for_attempt(let_go(shared), "AMBIGUOUS").spacecraft_id
    shared.gateway.heal()
    silent = shared.wait_for_attempt(let_go(shared), "STARTED").spacecraft_id

    shared.travel(minutes=10)
    shared.db.run("call ops.tick()")
    shared.wait_for_attempt(let_go(shared), "STARTED")  # so the issuer has looked since

    assert [len(shared.calls_for(spacecraft)) for spacecraft in (ambiguous, silent)] == [1, 1]


def test_the_instance_key_is_logged_even_while_the_report_cannot_be_stored(shared):
    with shared.db.connect() as blocker:
        shared.gateway.on_create = lambda _: blocker.execute("select from tgu.spacecraft_planning_state for update")
        let_go(shared)
        shared.wait_until_a_pod_is_blocked()

        assert str(shared.gateway.instances[-1].key) in shared.pods[0].log.read_text()


def test_a_gateway_that_answers_probes_but_swallows_starts_gets_one_plan_at_a_time(system):
    system.plan_by_hand(40)
    system.gateway.faults.hang = True
    pod = system.pod("issue", zeebe_timeout_seconds=1)
    wait_until(lambda: len(pod.events("start")) >= 2, "two swallowed starts")
    system.gateway.heal()

    system.db.wait_for("select count(*) = 40 from tgu.plan_issue_attempt where status <> 'STARTING'")

    errors = system.db.column("select start_error from tgu.plan_issue_attempt where status = 'AMBIGUOUS'")
    assert 2 <= len(errors) <= 4
    assert set(errors) == {"DEADLINE_EXCEEDED: no answer in time"}


def test_sigterm_finishes_the_start_in_flight_and_claims_no_more(system):
    system.plan_by_hand(5)
    system.gateway.faults.hang_after_create = True
    pod = system.pod("issue")
    wait_until(lambda: system.gateway.instances, "a start")

    pod.process.send_signal(signal.SIGTERM)
    wait_until(lambda: pod.events("stopping"), "the pod to begin stopping")
    system.gateway.heal()

    assert pod.process.wait(60) == 0
    assert system.db.column("select status from tgu.plan_issue_attempt") == ["STARTED"]


def test_a_claim_whose_reply_is_lost_is_found_again_and_started_once(system):
    system.plan_by_hand(1)
    with CuttingProxy(system.db.url("tgu_bridge"), lose_reply_to=b"claim_due_plans") as proxy:
        system.pod("issue", database_url=proxy.url)

        system.wait_for_attempt("1", "STARTED")

        assert proxy.has_cut
        assert len(system.attempts("1")) == len(system.gateway.calls) == 1


def test_an_early_decision_stands_and_a_key_past_2_to_the_53_keeps_its_last_digit(system):
    system.plan_by_hand(1)
    decided = Event()
    with Gateway(first_key=9007199254741017, on_create=lambda _: decided.wait(BEFORE_THE_POLL)) as gateway:
        gateway.deploy(BPMN_FILE)
        pod = system.pod("issue,decisions,http", zeebe_address=gateway.address, zeebe_timeout_seconds=60)
        system.send("decisions", decision_on(system.wait_for_attempt("1", "STARTING")))
        system.wait_for_attempt("1", "ACCEPTED")
        decided.set()
        [logged] = wait_until(lambda: pod.events("start"), "the report")

    [attempt] = system.attempts("1")
    [plan] = system.client(pod).get("/api/plans/1?status=ACCEPTED").json()["items"]
    assert (attempt.status, attempt.process_instance_key) == ("ACCEPTED", 9007199254741017)
    assert plan["latestAttempt"]["processInstanceKey"] == logged["process_instance_key"] == "9007199254741017"
