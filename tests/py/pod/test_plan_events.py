"""Changes of plans on real Kafka."""

import json
from itertools import pairwise

from support.system import BEFORE_THE_POLL


def start_relay(system):
    system.topics["plans"] = f"plans-{system.topics['status']}"
    system.kafka.create_topics([system.topics["plans"]])
    system.pod("outbox", kafka_plans_topic=system.topics["plans"], poll_seconds=60)


def test_each_change_of_each_plan_arrives_under_its_spacecraft_in_order(system, db):
    db.run("update tgu.settings set publish_plan_events = true")
    start_relay(system)
    system.plan_by_hand(2)
    db.run("select test.decide(test.issue(), 'ACCEPTED')")
    db.run("select test.recalculate('{7h,19h}', '2')")
    db.wait_for("select not exists (select from core.outbox)", timeout=BEFORE_THE_POLL)

    events = [(message.key().decode(), json.loads(message.value())) for message in system.read("plans")]

    history = """select c.plan_id::text, c.from_status, c.to_status, c.cause
                 from tgu.status_change c join tgu.planned_plan p using (plan_id)
                 where c.attempt_no is null and p.spacecraft_id = %s order by c.change_id"""
    for spacecraft in "12":
        own = [event for key, event in events if key == spacecraft]
        assert [(e["planId"], e["previousStatus"], e["status"], e["cause"]) for e in own] == db.rows(
            history, spacecraft
        )
        assert all(first["sequence"] < second["sequence"] for first, second in pairwise(own))
    replaced = next(event for key, event in events if key == "2" and event["status"] == "SUPERSEDED")
    heir = next(event for _, event in events if event["planId"] == replaced["supersededByPlanId"])
    assert (heir["endTime"], heir["kppId"]) == ("2026-03-01T19:00:00Z", "A")
    assert (heir["contactStartTime"], heir["contactEndTime"]) == ("2026-03-01T07:00:00Z", "2026-03-01T07:10:00Z")


def test_none_is_written_by_default(db):
    db.run("select test.planned_fleet(), test.issue()")

    assert db.value("select count(*) from core.outbox") == 0


def test_a_fleet_wide_replan_does_not_delay_the_event_of_a_request(db):
    db.run("update tgu.settings set publish_plan_events = true")
    db.run("select test.planned_fleet(variadic array(select generate_series(1, 500)::bigint))")
    db.run("select test.start_imaging(), test.request('field'), test.route('scene', test.strip(-1, 3))")

    topics = db.column("select topic from core.claim_events('pod', 20)")

    assert (topics.count("pcp.request.status.v1"), topics.count("pcp.tgu.plan-status.v1")) == (1, 19)
