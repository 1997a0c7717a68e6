"""`tgu dead-letters`."""

import json
from uuid import uuid4

import pytest

DECISIONS = "pcp.tgu.satellite-plan-decision.v1"


def add_dead_letter(db, value, topic=DECISIONS, cause="not JSON"):
    value = json.dumps(value).encode() if isinstance(value, dict) else value
    db.run(
        "select core.store_dead_letters(%s, '{0}', '{7}', '{key}', %s::bytea[], '{MALFORMED}', %s)",
        topic,
        [value],
        [cause],
    )
    return db.value("select max(dead_letter_id) from core.dead_letter")


def state(db):
    """The letters' resolutions, and the number of recorded replays."""
    replays = db.value("select count(*) from core.operator_action where verb = 'replay_dead_letter'")
    return db.column("select resolution from core.dead_letter order by dead_letter_id"), replays


@pytest.fixture
def decision(db):
    db.run("select test.planned_fleet(), test.issue()")
    [attempt] = db.rows("select plan_id::text, attempt_id::text from tgu.plan_issue_attempt")
    ids = {"eventId": str(uuid4()), "spacecraftId": 1, "planId": attempt.plan_id, "attemptId": attempt.attempt_id}
    return ids | {"decision": "ACCEPTED", "decisionTime": "2026-03-01T00:00:00Z"}


def test_list_and_show_print_hostile_bytes_as_text(db, tgu):
    value = b"\x1b]0;title\x07\xff\x00[bold]"
    letter = add_dead_letter(db, value, cause="[link=x]\x1b[2J")
    assert "[link=x]\\x1b[2J" in tgu("dead-letters", "list", user="tgu_reader").stdout
    assert "\\x1b]0;title\\x07\\xff\\x00[bold]" in tgu("dead-letters", "show", letter).stdout
    assert tgu("dead-letters", "show", letter, "--raw").stdout_bytes == value
    assert "there is no dead letter 99" in tgu("dead-letters", "show", 99).stderr


def test_a_replay_applies_the_message_and_is_recorded_once(db, tgu, decision):
    letter = add_dead_letter(db, decision)
    assert tgu("dead-letters", "replay", letter).stdout == f"{letter}: APPLIED\n"
    assert db.value("select status from tgu.plan_issue_attempt") == "ACCEPTED"
    assert db.value("select actor from core.operator_action order by action_id desc") == "tgu_operator via tgu"
    assert "already REPLAYED" in tgu("dead-letters", "replay", letter).stderr
    assert state(db) == (["REPLAYED"], 1)
    assert "No dead letters" in tgu("dead-letters", "list").stdout
    assert "REPLAYED" in tgu("dead-letters", "list", "--all").stdout


def test_letters_that_still_fail_stay_open_and_spare_the_rest(db, tgu, decision):
    for value in (b"", decision | {"attemptId": str(uuid4())}, decision):
        add_dead_letter(db, value)
    result = tgu("dead-letters", "replay", "--topic", DECISIONS)
    assert result.exit_code == 1
    assert "empty" in result.stderr
    assert "UNKNOWN_ATTEMPT" in result.stderr
    assert state(db) == ([None, None, "REPLAYED"], 1)


def test_a_mended_value_needs_a_note_and_leaves_the_original(db, tgu, decision):
    letter = add_dead_letter(db, b"{broken")
    assert "--note" in tgu("dead-letters", "replay", letter, "--file=-", input=json.dumps(decision)).stderr
    assert tgu("dead-letters", "replay", letter, "--file=-", "--note=typo", input=json.dumps(decision)).exit_code == 0
    assert db.rows("select value, resolution from core.dead_letter") == [(b"{broken", "REPLAYED")]


def test_a_passport_is_replayed_from_a_renamed_topic(db, tgu):
    db.run("select test.start_imaging(), test.request('field')")
    times = {"beginDateTime": "2030-03-01T11:00:00Z", "endDateTime": "2030-03-01T11:01:00Z"}
    letter = add_dead_letter(
        db, {"routeId": "r", "geometry": db.value("select test.strip(0, 1)"), **times}, topic="routes"
    )
    assert "no TGU_KAFKA_*_TOPIC names routes" in tgu("dead-letters", "replay", letter).stderr
    assert tgu("dead-letters", "replay", letter, TGU_KAFKA_ROUTES_TOPIC="routes").exit_code == 0
    assert db.value("select test.progress('field')") == "ACTIVE 50"


def test_a_signal_that_is_dropped_is_not_called_replayed(db, tgu):
    letter = add_dead_letter(db, {"spacecraftId": "nobody"}, topic="pcp.tgu.visibility-windows-changed.v1")
    assert "DROPPED" in tgu("dead-letters", "replay", letter).stderr
    assert state(db) == ([None], 0)


@pytest.mark.parametrize("user", ["tgu_reader", "tgu_bridge"])
def test_only_an_operator_replays(db, tgu, decision, user):
    assert "permission denied" in tgu("dead-letters", "replay", add_dead_letter(db, decision), user=user).stderr
    assert db.value("select status from tgu.plan_issue_attempt") == "STARTED"
