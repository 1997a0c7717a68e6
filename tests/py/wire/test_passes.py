"""Reading a ballistics payload."""

import json
import re
from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgu_bridge.errors import BadInput
from tgu_bridge.wire.passes import MAX_PASSES, MAX_PAYLOAD_BYTES, PassFields, parse_passes


def item(station, start, end):
    return {"stationId": station, "startTime": f"2026-03-01T09:{start:02}:00", "endTime": f"2026-03-01T09:{end:02}:00"}


def tidy(*windows):
    passes = parse_passes(json.dumps([item(*window) for window in windows]).encode(), UTC)
    return [(p.station, p.start.minute, p.end.minute) for p in passes]


def test_an_empty_list_has_no_passes():
    assert tidy() == []


def test_passes_are_sorted_by_start_and_then_station_as_text():
    assert tidy(("A", 5, 6), (9, 1, 2), (10, 1, 3)) == [("10", 1, 3), ("9", 1, 2), ("A", 5, 6)]


def test_duplicates_and_passes_of_no_length_are_dropped():
    assert tidy((1, 1, 2), ("1", 1, 2), ("B", 3, 3)) == [("1", 1, 2)]


def test_overlapping_passes_merge_only_within_a_station():
    assert tidy(("A", 1, 5), ("B", 2, 4), ("A", 2, 3), ("A", 4, 9)) == [("A", 1, 9), ("B", 2, 4)]


def test_passes_that_only_touch_stay_apart():
    assert tidy(("A", 1, 2), ("A", 2, 3)) == [("A", 1, 2), ("A", 2, 3)]


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, 20), st.integers(0, 6)), max_size=12))
def test_tidy_passes_cover_the_same_minutes_once_and_in_order(drawn):
    def minutes(windows):
        return [(station, minute) for station, start, end in windows for minute in range(start, end)]

    windows = [(station, start, start + length) for station, start, length in drawn]
    passes = tidy(*windows)
    assert sorted(minutes(passes)) == sorted(set(minutes(windows)))
    assert passes == sorted(passes, key=lambda window: (window[1], window[0]))


def test_each_way_to_write_a_reply_gives_the_same_passes():
    usual = json.dumps([item("A", 1, 2), item(7, 3, 4)])
    ways = [
        "\ufeff" + usual,
        usual.replace(':00"', ':00.000000000Z"'),
        usual.replace(':00"', '"'),
        usual.replace(':00"', ':00+03:00"').replace("T09", "T12"),
        usual.replace(": 7", ": 7.0"),
        usual.replace("}", ', "more": {"elevation": [1.5, "\\ud800"]}}'),
    ]
    for way in ways:
        assert list(parse_passes(way.encode(), UTC)) == list(parse_passes(usual.encode(), UTC)), way


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (item("A", 5, 1), "[1]: the pass ends at 2026-03-01T09:01:00Z, before it starts"),
        (item("A", 1, 61), "[1].endTime: '2026-03-01T09:61:00' is not a time: minute"),
        (item(True, 1, 2), "[1].stationId: an id must be text or a whole number"),
        (item(["A"], 1, 2), "[1].stationId: an id must be text or a whole number"),
        (item("A", 1, 2) | {"startTime": None}, "[1].startTime: None is not a time"),
        (item("A", 1, 2) | {"endTime": "today"}, "[1].endTime: 'today' is not a time"),
        (item("A", 1, 2) | {"endTime": "2026-03-02"}, "[1].endTime: '2026-03-02' is not a time"),
        (item("A", 1, 2) | {"endTime": "2026-02-30T00:00"}, "day is out of range"),
        (item("A", 1, 2) | {"endTime": "9999-03-01T09:00"}, "the year 9999 is outside"),
        (item("A", 1, 2) | {"endTime": "2026-03-01T09:02 2026-03-01T09:03"}, "[1].endTime"),
        (item("A", 1, 2) | {"more": json.loads("[" * 70 + "]" * 70)}, "nested more than 64"),
        ({"stationId": "A", "aos": 1}, "[1].startTime: missing; the pass has ['stationId', 'aos']"),
        (7, "[1]: expected a pass as a JSON object"),
    ],
)
def test_a_wrong_pass_is_refused_by_its_place_in_the_list(wrong, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        parse_passes(json.dumps([item(1, 1, 2), wrong]).encode(), UTC)


def test_a_reply_that_is_not_utf_8_is_refused_even_in_a_field_that_is_not_read():
    body = json.dumps([item("A", 1, 2) | {"name": "Tromsø"}], ensure_ascii=False)
    assert len(parse_passes(body.encode(), UTC)) == 1
    with pytest.raises(BadInput, match="not UTF-8: invalid start byte at byte"):
        parse_passes(body.encode("latin-1"), UTC)


def test_two_settings_may_name_one_field():
    body = json.dumps([item("A", 1, 2)]).encode()
    assert list(parse_passes(body, UTC, PassFields(end="startTime"))) == []


def test_a_reply_that_is_not_a_list_is_refused():
    with pytest.raises(BadInput, match=r"expected a JSON list of passes, not \{'error': 'down'\}"):
        parse_passes(b'{"error": "down"}', UTC)


def test_a_payload_past_a_limit_is_refused():
    with pytest.raises(BadInput, match="limit of 100,000"):
        parse_passes(json.dumps([0] * (MAX_PASSES + 1)).encode(), UTC)
    with pytest.raises(BadInput, match="limit of 2,000,000 JSON values"):
        parse_passes(b"[" + b"[]," * 1_000_000 + b"[]]", UTC)
    with pytest.raises(BadInput, match="limit of 16 MiB"):
        parse_passes(b" " * (MAX_PAYLOAD_BYTES + 1), UTC)
