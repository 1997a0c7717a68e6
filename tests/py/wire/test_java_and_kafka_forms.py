"""What Java services and Kafka tooling send besides plain JSON with plain times."""

import json
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from tgu_bridge.cli import main
from tgu_bridge.pod.topics import INBOUND, read_message
from tgu_bridge.wire.times import read_time

[SIGNALS] = [inbound for inbound in INBOUND if inbound.role == "signals"]


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-02T04:00:00+03:00[Europe/Moscow]",
        "2027-01-02T01:00Z[UTC]",
        "2027-01-01T22:00:00.000-03:00[America/Argentina/Buenos_Aires]",
        "2027-01-02T04:00+03:00[GMT+03:00]",
    ],
)
def test_a_zoned_time_is_read_by_its_offset(text):
    assert read_time(text, ZoneInfo("Asia/Tokyo")) == datetime(2027, 1, 2, 1, tzinfo=UTC)


def test_passes_with_zoned_times_give_plans():
    passes = Path(__file__).parents[2] / "cases" / "passes-zoned-utc.json"
    result = CliRunner().invoke(main, ["plan", str(passes), "--now=2027-01-02T00:00Z", "--json"])
    starts = [plan["startTime"] for plan in json.loads(result.stdout)]
    assert starts == ["2027-01-02T01:00:00Z", "2027-01-02T07:00:00Z"]


def test_a_zone_without_an_offset_is_not_ignored():
    with pytest.raises(ValueError, match="expected ISO 8601"):
        read_time("2027-01-02T04:00:00[Europe/Moscow]")


@pytest.mark.parametrize("norad_id", ["n/a", -1, 10**12, 1.5, [], {"id": 7}, True], ids=str)
def test_a_bad_norad_id_does_not_spoil_a_signal(norad_id):
    verdict = read_message(SIGNALS, json.dumps({"spacecraftId": "7", "noradId": norad_id}).encode(), UTC)
    assert (verdict.error_class, verdict.message.spacecraft_id, verdict.message.norad_id) == (None, "7", None)


def test_utf_16_is_not_taken_for_schema_registry_framing():
    assert "Schema Registry" not in read_message(SIGNALS, '{"spacecraftId": "7"}'.encode("utf-16-be"), UTC).cause
