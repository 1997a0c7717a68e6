"""A real pod takes over a database that release 0.1.0 left in mid-work: see fills/0.1.0.sql.

NSI and ballistics are down, so whatever it plans comes from the passes that 0.1.0 stored.
"""

import json
from datetime import timedelta

import pytest

from support.releases import upgraded_system
from support.system import decision_on, run_tgu
from tgu_sandbox.ballistics import BALLISTICS, NSI, Fault
from tgu_sandbox.kafka import read_topic
from tgu_sandbox.processes import wait_until

DECISIONS_DLQ = "pcp.tgu.satellite-plan-decision-dlq.v1"
PASSES = "select kpp_id, start_time, end_time from tgu.passes where spacecraft_id = '1' order by start_time"
SCHEDULE = "select * from tgu.schedule where spacecraft_id = '1' order by start_time"
NO_REBUILD_LEFT = "select not exists (select from core.job where kind in ('REBUILD', 'FLEET') and status <> 'DONE')"
R1 = "POLYGON((177 -1, 180 -1, 180 2, 177 2, 177 -1))"


@pytest.fixture(scope="module")
def old(databases):
    return databases.filled_at("0.1.0")


@pytest.fixture(scope="module")
def upgraded(databases, kafka):
    kafka.create_topics([DECISIONS_DLQ])
    with upgraded_system(databases, kafka) as system:
        system.travel(minutes=6)  # the old pod's leases run out
        system.ballistics.faults |= {NSI: Fault.ERROR, BALLISTICS: Fault.ERROR}
        system.pod().wait_until_ready()
        yield system


@pytest.fixture
def system(upgraded):
    yield upgraded
    assert upgraded.breaches() == []
    assert upgraded.gateway.duplicate_starts() == []


def test_the_jobs_that_the_old_pod_held_are_taken_over(system, old):
    held = "select array_agg(distinct kind::text) from core.job where status = 'RUNNING' and locked_by = 'fill'"
    assert old.value(held) == ["PUBLISH", "REBUILD", "REFRESH", "SYNC"]
    system.db.wait_for(f"select ({held}) is null")


def test_a_rejected_plan_is_issued_again(system):
    accepted = system.wait_for_attempt("2", "ACCEPTED")
    assert (accepted.attempt_no, accepted.plan_id) == (2, system.attempts("2")[0].plan_id)


def test_open_attempts_take_their_decisions_and_are_never_started_again(system):
    for attempt in (system.wait_for_attempt("3", "STARTED"), system.wait_for_attempt("5", "AMBIGUOUS")):
        system.send("decisions", decision_on(attempt))
        assert system.wait_for_attempt(attempt.spacecraft_id, "ACCEPTED").attempt_id == attempt.attempt_id
        assert system.calls_for(attempt.spacecraft_id) == []


def test_a_dead_letter_is_replayed(system):
    letter = system.db.value("select dead_letter_id from core.dead_letter where key = '4'")
    done = run_tgu("dead-letters", "replay", str(letter), database_url=system.db.url("tgu_operator"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert [attempt.status for attempt in system.attempts("4")] == ["ACCEPTED"]
    assert system.calls_for("4") == []


def test_unsent_events_leave_as_they_were_stored(system, old):
    system.db.wait_for("select not exists (select from core.outbox)")
    sent = [*system.read("status"), *read_topic(system.kafka.bootstrap_servers, DECISIONS_DLQ)]
    stored = old.column("select value from core.outbox")
    assert len(stored) == 4
    assert set(stored) <= {message.value() for message in sent}


def test_chains_are_extended_from_the_stored_passes_and_keep_their_plans(system, old):
    system.db.wait_for(NO_REBUILD_LEFT)
    passes = old.rows(PASSES)
    assert system.db.rows(PASSES) == passes

    plans = system.db.rows(SCHEDULE)
    assert plans[0] == old.rows(SCHEDULE)[0]
    assert "".join(plan.kpp_id for plan in plans)[:3] == "AAB"  # A is out for the third
    assert len(plans) == 7
    assert {(plan.kpp_id, plan.start_time) for plan in plans} <= {(kpp_id, start) for kpp_id, start, _ in passes}


def test_the_same_passes_again_change_no_plan_and_others_replace_them(system, old):
    def refresh(reply):
        system.ballistics.replies[1] = reply
        system.db.run("select tgu.request_refresh('1')")
        wait_until(lambda: system.job("REFRESH", 1).status == "DONE", "the refresh")
        system.db.wait_for(NO_REBUILD_LEFT)
        return system.db.rows(SCHEDULE)

    system.db.wait_for(NO_REBUILD_LEFT)
    before = system.db.rows(SCHEDULE)
    body = old.value("select payload_json from tgu.spacecraft_visibility_snapshot where spacecraft_id = '1'")
    system.ballistics.replies[1] = body.encode()
    del system.ballistics.faults[BALLISTICS]
    assert refresh(body.encode()) == before

    last = old.rows(PASSES)[-1]
    later = {"startTime": last.start_time + timedelta(hours=6), "endTime": last.end_time + timedelta(hours=6)}
    longer = json.dumps([*json.loads(body), {"stationId": "B", **later}], default=str)
    assert len(refresh(longer.encode())) == len(before) + 1


def test_a_route_completes_a_request_that_was_half_shot_and_an_old_one_is_a_repeat(system, old):
    [route] = old.rows("select begins_at, ends_at from imaging.route")
    times = {"beginDateTime": route.begins_at.isoformat(), "endDateTime": route.ends_at.isoformat()}
    rest = "POLYGON((179.5 -1, -178 -1, -178 2, 179.5 2, 179.5 -1))"
    system.send("routes", {"routeId": "r1", "geometry": R1} | times)
    system.send("routes", {"routeId": "rest", "geometry": rest, "cloudCover": 5} | times)

    request = system.db.wait_for("select request_id from imaging.request where name ~ 'half' and status = 'COMPLETED'")
    matches = "select route_id, round(gained_percent) from imaging.matches where request_id = %s order by match_no"
    assert system.db.rows(matches, request) == [("r1", 50), ("rest", 50)]
    assert system.db.value("select count(*) from core.dead_letter") == 2
    [event] = wait_until(lambda: [m for m in system.read("status") if m.key() == str(request).encode()], "the event")
    assert json.loads(event.value())["status"] == "COMPLETED"


def test_describing_a_crowded_station_moves_what_is_not_yet_issued(system):
    assert "A" in system.db.column("select kpp_id from tgu.station_conflicts")
    committed = system.db.column("select plan_id from tgu.planned_plan where status = 'ACCEPTED'")

    system.db.run("select tgu.set_station('A', antennas => 2)")

    system.db.wait_for(NO_REBUILD_LEFT)
    at_once = """select max(plans) from (
        select count(*) as plans from tgu.planned_plan where status = 'PLANNED' and kpp_id = 'A'
        group by date_trunc('hour', contact_start)) passes"""
    assert system.db.value(at_once) <= 2
    assert system.db.value(
        "select bool_and(status = 'ACCEPTED') from tgu.planned_plan where plan_id = any (%s)", committed
    )
    assert system.db.value("select min(hours_left) from tgu.fleet") > 24


def test_the_next_plans_are_issued_on_time(system):
    system.travel(hours=6)
    system.db.wait_for("select count(*) = 2 from tgu.planned_plan where spacecraft_id = '1' and status = 'ACCEPTED'")
    assert system.calls_for("6") == []  # it is still held
