"""The chaos run's verdict is worth something only if each of its checks can find a fault."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from chaos import stalls
from chaos.isolation import missed_plans, promised_cover
from chaos.judge import Judge
from chaos.run import backlog, what_stays
from chaos.traffic import Traffic
from chaos.world import prepare_for_judge
from support.system import System

DAMAGE = {
    "starts that the database has wrong": "update tgu.plan_issue_attempt set process_instance_key = 1",
    # Two plans share a contact for one transaction, and then have their own again.
    "antennas overbooked": """
        insert into sandbox.contact_log (xact, plan_id, status, kpp_id, contact_start, contact_end)
        select xact::text::xid8, md5(plan::text)::uuid, status, 'SVALBARD', '2030-01-01Z', '2030-01-01 00:10Z'
        from (values (1, 1, 'PLANNED'), (2, 2, 'PLANNED'), (3, 2, 'SUPERSEDED')) t (xact, plan, status)""",
    "decisions lost or doubled": "update tgu.plan_issue_attempt set decision_event_id = null",
    "signals lost": "delete from tgu.spacecraft_visibility_snapshot",
    "routes lost or doubled": "update imaging.request set match_count = match_count + 1",
    "status events lost or doubled": "update imaging.request set completed_event_id = gen_random_uuid()",
    "dead letters lost or doubled": "delete from core.dead_letter",
}


@pytest.fixture(scope="module")
def finished(new_database, kafka):
    with new_database() as db, System(db, kafka) as system:
        db.run("update tgu.settings set notification_before_start = '12 hours'")
        prepare_for_judge(db, antennas=1)
        pod = system.pod()
        db.wait_for("select count(*) >= 6 from tgu.planned_plan where status = 'ACCEPTED'")
        Traffic(system).burst()
        assert what_stays(lambda: backlog(system)) == []
        assert pod.stop() == 0
        yield system


def failed_checks(system):
    return [name for name, found in Judge(system).findings().items() if found]


@pytest.mark.parametrize("check", DAMAGE)
def test_damage_to_the_database_fails_its_own_check_and_no_other(finished, check):
    with finished.db.connection.transaction(force_rollback=True):
        finished.db.run(DAMAGE[check])
        assert failed_checks(finished) == [check]


@pytest.mark.parametrize("changes", [{}, {"satellitePlanAttemptId": "another"}], ids=["one attempt", "one plan"])
def test_a_second_call_is_a_duplicate_start(finished, monkeypatch, changes):
    calls = finished.gateway.calls
    monkeypatch.setattr(finished.gateway, "calls", [*calls, replace(calls[0], variables=calls[0].variables | changes)])

    assert "duplicate starts" in failed_checks(finished)


def test_a_plan_that_is_not_accepted_is_missed_unless_a_fault_touched_its_spacecraft(db):
    db.run("select test.planned_fleet(1, 2, 3)")
    promised = promised_cover(db, touched=["3"])

    db.run("select test.decide(test.issue(), 'ACCEPTED')")

    assert missed_plans(db, promised) == ["2 has no accepted plan for 01 Mar 04:00"]


@pytest.mark.parametrize(
    ("kind", "subject", "is_over", "unnamed"),
    [("HELD", "11", False, 0), ("HELD", "1", False, 1), ("BLOCKED", "11", False, 1), ("HELD", "1", True, 0)],
    ids=["named", "another subject", "another kind", "over in time"],
)
def test_a_stall_that_lasts_must_have_its_own_row(db, monkeypatch, kind, subject, is_over, unnamed):
    monkeypatch.setattr(stalls, "UNNAMED_SECONDS", 0)
    world = SimpleNamespace(db=db, unnamed_stalls=[])
    db.run("select test.planned_fleet(1, 11), tgu.hold_spacecraft('11', 'stalled')")

    stalls.wait_until_named(world, "a stall", kind, subject, lambda: is_over)

    assert len(world.unnamed_stalls) == unnamed


def test_accepted_uploads_at_one_time_are_an_overbooking(finished, monkeypatch):
    at_once = {"kppId": "SVALBARD", "contactStartTime": "2030-01-01T00:00:00", "contactEndTime": "2030-01-01T00:10:00"}
    instances = [replace(each, variables=each.variables | at_once) for each in finished.gateway.instances]
    monkeypatch.setattr(finished.gateway, "instances", instances)

    assert failed_checks(finished) == ["antennas overbooked"]
