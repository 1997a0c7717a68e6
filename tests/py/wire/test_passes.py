"""Reading a ballistics payload."""

import json
import re
from datetime import UTC

import pytest

from tgu_bridge.errors import BadInput
from tgu_bridge.wire.passes import MAX_PASSES, MAX_PAYLOAD_BYTES, parse_passes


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


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (item("A", 5, 1), "[1]: the pass ends at 2026-03-01T09:01:00Z, before it starts"),
        (item("A", 1, 61), "[1].endTime: '2026-03-01T09:61:00' is not a time: minute"),
        (item(True, 1, 2), "[1].stationId: an id must be text or a whole number"),
        (item(["A"], 1, 2), "[1].stationId: an id must be text or a whole number"),
        (item("A", 1, 2) | {"startTime": None}, "[1].startTime: None is not a time"),
        ({"stationId": "A", "aos": 1}, "[1].startTime: missing; the pass has ['stationId', 'aos']"),
        (7, "[1]: expected a pass as a JSON object"),
    ],
)
def test_a_wrong_pass_is_refused_by_its_place_in_the_list(wrong, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        parse_passes(json.dumps([item(1, 1, 2), wrong]).encode(), UTC)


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
