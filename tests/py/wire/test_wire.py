"""JSON, times, ids and text from outside."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from pydantic import TypeAdapter

from tgu_bridge.chain.moments import to_times
from tgu_bridge.errors import BadInput
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import CleanText, ValidityTime, WireId, WireModel, WireTime, validate
from tgu_bridge.wire.times import iso_utc, read_moments, zoneless

MOSCOW = ZoneInfo("Europe/Moscow")


class Message(WireModel):
    event_id: WireId | None = None
    decision_time: WireTime | None = None
    valid_to: ValidityTime | None = None
    reason: CleanText | None = None
    angle: float | None = None


def read(field, value, zone=UTC):
    return validate(Message, read_json(f'{{"{field}": {value}}}'.encode()), zone)


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ('"2026-03-01T09:30:00"', "09:30:00"),
        ('"2026-03-01T09:30"', "09:30:00"),
        ('" 2026-03-01 09:30:00 "', "09:30:00"),
        ('"2026-03-01t09:30:00z"', "09:30:00"),
        ('"2026-03-01T09:30:00.25Z"', "09:30:00.250000"),
        ('"2026-03-01T12:30:00+03:00"', "09:30:00"),
        ('"2026-03-01 12:30:00+03"', "09:30:00"),
        ('"20260301T093000Z"', "09:30:00"),
        ("[2026,3,1,9,30]", "09:30:00"),
        ("[2026,3,1,9,30,15]", "09:30:15"),
        ("[2026,3,1,9,30,15,5000]", "09:30:15.000005"),
        ("1772357400", "09:30:00"),
        ('"1772357400"', "09:30:00"),
        ("1772357400.1", "09:30:00.100000"),
        ("1.7723574E9", "09:30:00"),
        ('"2026-03-01T23:59:59.999999999"', "23:59:59.999999"),
        ("[2026,3,1,23,59,59,999999999]", "23:59:59.999999"),
        ("1772409599.999999999", "23:59:59.999999"),
    ],
)
def test_each_spelling_of_a_time_is_read_and_never_rounded_up(spelling, expected):
    time = read("decisionTime", spelling).decision_time
    assert (iso_utc(time), time.tzinfo) == (f"2026-03-01T{expected}Z", UTC)
    assert to_times(read_moments([read_json(spelling.encode())], UTC)) == [time]


@pytest.mark.parametrize("spelling", ['"2026-03-01T12:30:00"', "[2026,3,1,12,30]", '"2026-03-01T09:30Z"', "1772357400"])
def test_only_a_time_without_a_zone_takes_the_wire_zone(spelling):
    expected = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    assert read("decisionTime", spelling, MOSCOW).decision_time == expected
    assert to_times(read_moments([json.loads(spelling)], MOSCOW)) == [expected]


def test_a_zone_that_is_utc_only_in_winter_is_not_taken_for_utc():
    assert to_times(read_moments(["2026-07-01T12:00:00"], ZoneInfo("Europe/London")))[0].hour == 11


def test_without_a_context_the_zone_is_utc():
    assert iso_utc(Message(decision_time="2026-03-01T09:30").decision_time) == "2026-03-01T09:30:00Z"


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("1772357400000", "epoch milliseconds"),
        ('"0001-01-01T00:00:00+03:00"', "the year 1 is outside"),
        ('"9999-12-31T23:59:59"', "the year 9999 is outside"),
        ('"2026-02-30T00:00:00"', "day"),
        ('"2026-03-01"', "expected ISO 8601"),
        ('"01.03.2026 09:30"', "expected ISO 8601"),
        (r'"2026-03-01T09:30\ud800"', "expected ISO 8601"),
        ("[2026,3,1]", "5 to 7 integers"),
        ("[2026,3,1,9,true]", "5 to 7 integers"),
        ("[2026,13,1,9,30]", "month"),
        (f"[2026,3,1,9,{10**30}]", "too large"),
        ("1e-99999999999999999999", "exponent"),
        ("true", "expected ISO 8601"),
        ("{}", "expected ISO 8601"),
    ],
)
def test_a_wrong_time_is_refused_with_its_field_and_cause(spelling, cause):
    with pytest.raises(BadInput, match=f"^decisionTime: .* is not a time: .*{cause}"):
        read("decisionTime", spelling)


def test_a_validity_may_last_for_ever():
    assert read("validTo", '"9999-12-31T23:59:59"', MOSCOW).valid_to.year == 9999


@pytest.mark.parametrize(
    ("spelling", "text"), [("9007199254741017", "9007199254741017"), ('"007"', "007"), ("7.0", "7")]
)
def test_an_id_becomes_text_with_every_digit(spelling, text):
    assert read("eventId", spelling).event_id == text


@pytest.mark.parametrize("spelling", ["true", "1.5", "1e18", "[]", '" "', r'"a\u0000"', r'"\ud800"', f'"{"x" * 256}"'])
def test_a_wrong_id_is_refused(spelling):
    with pytest.raises(BadInput, match=r"^eventId: an id must"):
        read("eventId", spelling)


def test_text_loses_only_what_postgresql_cannot_store():
    assert read("reason", r'"a\u0000b\ud800 \ud83d\ude00 да"').reason == "a\ufffdb\ufffd 😀 да"


def test_unknown_fields_are_ignored_whatever_they_hold():
    assert read("other", r'{"\ud800": "\u0000"}') == read(r"\ud800", "1") == Message()


def test_a_number_must_be_finite():
    with pytest.raises(BadInput, match=r"^angle: .*finite"):
        read("angle", '"NaN"')


def test_an_error_names_the_item_of_a_list():
    with pytest.raises(BadInput, match=r"^\[1\]\.decisionTime: 'soon' is not a time"):
        validate(TypeAdapter(list[Message]), [{}, {"decisionTime": "soon"}], UTC)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b'"\xff"', "not UTF-8"),
        ("[]".encode("utf-16"), "not UTF-8"),
        (b'{"a": 1,}', "not valid JSON: .* line 1 column"),
        (b"[NaN]", "not a finite number"),
        (b"1e999", "not a finite number"),
        (b"9" * 5000, "too many digits"),
        (b"[" * 65 + b"]" * 65, "nested more than 64"),
        (b'{"a":' * 100_000, "nested more than 64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_json(data)


def test_json_with_a_bom_and_the_deepest_allowed_nesting_is_read_and_can_be_written_again():
    text = "[" * 64 + "0.1" + "]" * 64
    assert json.dumps(read_json(text.encode("utf-8-sig"))) == text


def test_times_are_written_in_utc_or_on_the_wire_zones_wall_clock():
    time = datetime(2026, 3, 1, 12, 30, tzinfo=MOSCOW)
    assert iso_utc(time) == "2026-03-01T09:30:00Z"
    assert zoneless(time.astimezone(UTC), MOSCOW) == "2026-03-01T12:30:00"
