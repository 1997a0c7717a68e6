"""Signals, decisions and dead letters on real Kafka."""

import json
import signal
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from support.system import decision_on, shared_system
from tgu_sandbox.pods import QUICK_KAFKA
from tgu_sandbox.processes import wait_until


@pytest.fixture(scope="module")
def shared(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        system.fleet = system.plan_by_hand(30)
        system.db.run("select test.issue()")
        system.environment |= {"TZ": "Pacific/Chatham", "PGTZ": "America/St_Johns"}
        system.pod("signals,decisions,outbox", wire_timezone="Europe/Moscow")
        yield system


@pytest.fixture
def attempt(shared):
    """An attempt that waits for its decision."""
    return shared.attempts(next(shared.fleet))[0]


def logged(system, attempt, count=1):
    def entries():
        return [entry for entry in system.pods[0].events() if entry.get("attempt_id") == str(attempt.attempt_id)]

    wait_until(lambda: len(entries()) >= count, "the decisions to be logged")
    return entries()


def dead_letter(system, topic, value):
    """Sends the value, and returns what the database and the DLQ then hold."""
    last = system.db.value("select coalesce(max(dead_letter_id), 0) from core.dead_letter")
    system.send(topic, value)
    number = system.db.wait_for("select dead_letter_id from core.dead_letter where dead_letter_id > %s", last)
    system.db.wait_for("select not exists (select from core.outbox)")
    [letter] = system.db.rows("select * from core.dead_letter where dead_letter_id = %s", number)
    [copy] = [sent for sent in system.read(f"{topic}-dlq") if ("pcp-dead-letter-id", b"%d" % number) in sent.headers()]
    return letter, copy


def test_a_signal_only_queues_a_refresh(shared):
    spacecraft = next(shared.fleet)
    state = """select array(select p from tgu.planned_plan p order by plan_id)::text
                   || array(select v from tgu.spacecraft_visibility_snapshot v order by spacecraft_id)::text"""
    before = shared.db.value(state)

    shared.send("signals", *[{"spacecraftId": int(spacecraft), "changedAt": "not read", "windows": []}] * 3)

    wait_until(lambda: shared.job("REFRESH", spacecraft).status == "PENDING", "a refresh job")
    assert shared.job("REBUILD", spacecraft).status == "DONE"
    assert shared.db.value(state) == before
    assert shared.ballistics.requests == {}


def test_a_signal_for_an_unknown_spacecraft_counts_only_with_a_norad_id(shared):
    shared.send("signals", {"spacecraftId": "nameless", "noradId": ""}, {"spacecraftId": "new", "noradId": 90001})

    assert shared.db.wait_for("select norad_id from tgu.visibility_refresh_job where spacecraft_id = 'new'") == 90001
    [entry] = wait_until(lambda: [e for e in shared.pods[0].events() if e.get("spacecraft_id") == "nameless"], "a log")
    assert (entry["outcome"], shared.job("REFRESH", "nameless")) == ("DROPPED", None)


def test_a_decision_applies_once_and_is_logged_with_its_ids(shared, attempt):
    accepted = decision_on(attempt)

    shared.send("decisions", accepted, accepted | {"decision": "REJECTED"}, decision_on(attempt))

    entries = logged(shared, attempt, 3)
    assert [entry["outcome"] for entry in entries] == ["APPLIED", "DUPLICATE", "STALE"]
    assert (entries[0]["spacecraft_id"], entries[0]["plan_id"]) == (attempt.spacecraft_id, str(attempt.plan_id))
    assert shared.attempts(attempt.spacecraft_id)[0].plan_status == "ACCEPTED"
    assert shared.job("REBUILD", attempt.spacecraft_id).status == "PENDING"


@pytest.mark.parametrize(
    ("reason", "stored"), [("a\0b\ud800c", "a\ufffdb\ufffdc"), ("'); --%s 🛰", "'); --%s 🛰"), (42, "42"), (None, None)]
)
def test_a_rejection_applies_whatever_its_reason_holds(shared, attempt, reason, stored):
    shared.send("decisions", decision_on(attempt, "REJECTED", reason=reason))

    assert logged(shared, attempt)[0]["outcome"] == "APPLIED"
    [settled] = shared.attempts(attempt.spacecraft_id)
    assert (settled.status, settled.plan_status, settled.decision_reason) == ("REJECTED", "PLANNED", stored)


@pytest.mark.parametrize(
    ("written", "in_utc"),
    [
        ([2026, 2, 28, 9, 30], (6, 30, 0, 0)),
        ([2026, 2, 28, 23, 59, 59, 999_999_999], (20, 59, 59, 999_999)),
        ("2026-02-28T23:59:59.999999999Z", (23, 59, 59, 999_999)),
        ("2026-02-28 09:30:00", (6, 30, 0, 0)),
        (1772271000.5, (9, 30, 0, 500_000)),
    ],
    ids=str,
)
def test_a_decision_time_is_read_in_the_wire_zone_in_each_spelling(shared, attempt, written, in_utc):
    shared.send("decisions", decision_on(attempt, decisionTime=written))

    assert shared.wait_for_attempt(attempt.spacecraft_id, "ACCEPTED").finished_at == datetime(
        2026, 2, 28, *in_utc, tzinfo=UTC
    )


UNREADABLE = {
    "Schema Registry": (b'\0\0\0\0\x2a{"spacecraftId": "1"}', "framed for a Schema Registry (schema id 42)"),
    "empty": (b"", "empty"),
    "not UTF-8": (b'{"spacecraftId": "\xff\x00"}', "not UTF-8"),
    "deep": (b'{"spacecraftId":' * 50_000, "nested"),
    "a list": (b"[]", "expected a JSON object"),
    "NUL in an id": (b'{"spacecraftId": "1\\u0000"}', "spacecraftId"),
}


@pytest.mark.parametrize(("value", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_message_is_kept_whole_and_sent_to_the_dlq_with_its_origin(shared, value, cause):
    letter, copy = dead_letter(shared, "signals", value)

    original = shared.read("signals")[-1]
    assert cause in letter.cause
    assert (letter.key, letter.value) == (copy.key(), copy.value()) == (b"key", value)
    assert {name: text.decode() for name, text in copy.headers()} == {
        "pcp-exception-class": "MALFORMED",
        "pcp-exception-message": letter.cause,
        "pcp-original-topic": shared.topics["signals"],
        "pcp-original-partition": str(original.partition()),
        "pcp-original-offset": str(original.offset()),
        "pcp-dead-letter-id": str(letter.dead_letter_id),
    }


def test_a_message_too_large_for_the_dlq_stays_whole_in_the_database(shared):
    value = b"x" * 1_040_000

    letter, copy = dead_letter(shared, "decisions", value)

    assert (letter.value, copy.value()) == (value, None)
    assert "pcp-value-omitted" in dict(copy.headers())


@pytest.mark.parametrize(
    ("wrong", "error_class"),
    [
        ({"planId": str(uuid4())}, "MISMATCH"),
        ({"attemptId": str(uuid4())}, "UNKNOWN_ATTEMPT"),
        ({"decision": "MAYBE"}, "MALFORMED"),
    ],
    ids=["plan", "attempt", "decision"],
)
def test_a_wrong_decision_is_a_dead_letter_and_the_right_one_behind_it_applies(shared, attempt, wrong, error_class):
    right = decision_on(attempt)

    letter, _ = dead_letter(shared, "decisions", right | wrong)
    assert letter.error_class == error_class
    assert shared.attempts(attempt.spacecraft_id) == [attempt]

    shared.send("decisions", right)
    assert str(shared.wait_for_attempt(attempt.spacecraft_id, "ACCEPTED").decision_event_id) == right["eventId"]


def test_an_offset_is_committed_only_after_the_database_has_committed(system, db):
    system.plan_by_hand(2)
    db.run("select test.issue()")
    pod = system.pod("signals,decisions", kafka_properties=json.dumps(QUICK_KAFKA | {"session.timeout.ms": 3000}))
    with db.connect() as blocker:
        blocker.execute("select from tgu.spacecraft_planning_state where spacecraft_id = '1' for update")
        blocker.execute("lock core.waiting_message in share mode")
        system.send("decisions", decision_on(system.attempts("1")[0]))
        system.wait_until_a_pod_is_blocked()
        for sent in (1, 2):  # two rounds of commits on the other topic, so this one has had its chance
            system.send("signals", {"spacecraftId": "2"})
            wait_until(lambda: system.committed("signals") == sent, "a commit")  # noqa: B023
        pod.stop(signal.SIGKILL)
        db.run(
            """select pg_terminate_backend(pid, 60000) from pg_stat_activity
               where datname = current_database() and usename = 'tgu_bridge'"""
        )
    assert (system.committed("decisions"), system.attempts("1")[0].status) == (0, "STARTED")

    system.pod("decisions")

    system.wait_for_attempt("1", "ACCEPTED")
    wait_until(lambda: system.committed("decisions") == 1, "the offset")
