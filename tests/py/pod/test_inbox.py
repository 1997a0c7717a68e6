"""The parts of a batch are applied side by side."""

import json

import pytest

from support.system import decision_on
from tgu_bridge.db.connection import Database
from tgu_bridge.pod.inbox import LEAST_PART, Inbox, Received
from tgu_bridge.pod.topics import INBOUND
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.settings import KafkaSettings

DECISIONS = next(inbound for inbound in INBOUND if inbound.role == "decisions")
STATUSES = "select status::text from tgu.plan_issue_attempt order by spacecraft_id"


@pytest.fixture
def decision(db):
    db.run("select test.planned_fleet(1, 2, 3)")
    db.run("select sandbox.set_clock(max(due_at)) from tgu.next_issue")
    orders = {order.spacecraft_id: order for order in db.rows("select * from tgu.claim_due_plans('pod', 9)")}
    return lambda spacecraft_id, verdict: json.dumps(decision_on(orders[spacecraft_id], verdict)).encode()


@pytest.fixture
async def inbox(db):
    async with Database(db.url("tgu_bridge"), "pod") as database:
        yield Inbox(DECISIONS, KafkaSettings(kafka_bootstrap_servers="unused"), database, Wakeups(5))


def batch(*parts):
    """Filled up with tombstones."""
    values = [value for part in parts for value in part + [None] * (LEAST_PART - len(part))]
    return [Received("decisions", 0, offset, None, value) for offset, value in enumerate(values)]


async def test_every_part_is_applied(db, inbox, decision):
    await inbox.receive(batch([decision("1", "ACCEPTED")], [decision("2", "REJECTED")], [decision("3", "ACCEPTED")]))
    assert db.column(STATUSES) == ["ACCEPTED", "REJECTED", "ACCEPTED"]


async def test_a_part_does_not_overtake_an_earlier_message_with_the_same_key(db, inbox, decision):
    operator = db.connect()
    operator.execute("select tgu.lock_spacecraft('{1}')")
    await inbox.receive(batch([decision("1", "ACCEPTED"), decision("2", "ACCEPTED")], [decision("2", "REJECTED")]))
    assert db.column("select kafka_offset from core.waiting_message order by message_id") == [0, 1, LEAST_PART]

    operator.rollback()
    await inbox.retry_some()
    assert db.column(STATUSES) == ["ACCEPTED", "ACCEPTED", "STARTING"]


async def test_after_a_slow_part_the_rest_wait_untried_and_are_then_applied(db, inbox, decision):
    operator = db.connect()
    operator.execute("select tgu.lock_spacecraft('{1}')")
    call_seconds, inbox.call_seconds = inbox.call_seconds, 0.3
    await inbox.receive(batch([decision("1", "ACCEPTED")], [decision("1", "REJECTED"), decision("2", "ACCEPTED")]))
    assert db.column(STATUSES) == ["STARTING"] * 3

    operator.rollback()
    inbox.call_seconds = call_seconds
    await inbox.retry_some()
    assert db.column(STATUSES) == ["ACCEPTED", "ACCEPTED", "STARTING"]
