"""`tgu plan --fleet` on files."""

import gzip
import json
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.fleets import HOUR, is_overbooked, outside_band
from tgu_bridge.chain import Contact, Rules, Station
from tgu_bridge.cli import main

CASES = Path(__file__).parents[2] / "cases" / "fleets"
MINUTE = timedelta(minutes=1)
read_time = datetime.fromisoformat


def passes(*times):
    return [{"stationId": "A", "startTime": f"2025-03-12T{t}0Z", "endTime": f"2025-03-12T{t}9Z"} for t in times]


FLEET = {
    "now": "2025-03-12T00:00:00Z",
    "stations": [{"id": "A", "antennas": 1, "turnaroundSeconds": 120}],
    "spacecraft": [{"id": 1, "passes": passes("01:0", "01:3", "07:0")}, {"id": 2, "passes": passes("01:0", "07:0")}],
}


def plan(*arguments, body=None, **changes):
    return CliRunner().invoke(main, ["plan", "--fleet", "-", *arguments], input=body or json.dumps(FLEET | changes))


def starts(result):
    return {row["spacecraftId"]: row["startTime"][11:16] for row in json.loads(result.stdout)}


@pytest.mark.parametrize(
    ("case", "limit"), [("temperate-30", 19.1), ("radar-39", 100), ("mixed-60", 107), ("flock-120", 380)]
)
def test_a_real_fleet_gets_a_schedule_that_can_be_flown_and_scores_near_its_bound(case, limit):
    path = CASES / f"{case}.json.gz"
    fleet = json.loads(gzip.decompress(path.read_bytes()))
    result = CliRunner().invoke(main, ["plan", "--fleet", str(path), "--json"])
    chains = defaultdict(list)
    for row in json.loads(result.stdout):
        chains[row["spacecraftId"]].append((read_time(row["startTime"]), read_time(row["endTime"]), row["kppId"]))

    contacts, score = [], 0
    for craft in fleet["spacecraft"]:
        chain = chains[str(craft["id"])]
        ends = {(read_time(p["startTime"]), p["stationId"]): read_time(p["endTime"]) for p in craft["passes"]}
        times = [time for time, _ in ends if time > read_time(fleet["now"]) + 5 * MINUTE]
        assert all(before[1] == after[0] for before, after in pairwise(chain))
        assert chain[0][0] in times and chain[-1][1] in times  # noqa: PT018
        assert max(times) - chain[-1][1] < 5 * HOUR <= max(times) - chain[-1][0]
        contacts += [Contact("", kpp, start, min(ends[start, kpp], start + 15 * MINUTE)) for start, _, kpp in chain]
        score += ((chain[0][0] - min(times)) / HOUR) ** 2
        score += sum(outside_band(end - start, Rules()) for start, end, _ in chain)
    stations = {s["id"]: Station(s["antennas"], timedelta(seconds=s["turnaroundSeconds"])) for s in fleet["stations"]}
    assert not is_overbooked(contacts, stations)
    assert score <= limit
    assert f"Score {score:.1f}, lower bound " in result.stderr
    assert 0.9 * score < float(result.stderr.split()[-1].rstrip(".")) <= round(score, 1)


def test_the_json_lists_each_plan():
    assert json.loads(plan("--json").stdout) == [
        {"spacecraftId": "1", "startTime": "2025-03-12T01:30:00Z", "endTime": "2025-03-12T07:00:00Z", "kppId": "A"},
        {"spacecraftId": "2", "startTime": "2025-03-12T01:00:00Z", "endTime": "2025-03-12T07:00:00Z", "kppId": "A"},
    ]


def test_the_text_ends_with_the_load_of_each_station_and_the_score_beside_its_bound():
    lines = [" ".join(line.split()) for line in plan().stdout.splitlines()]
    assert lines[-3:] == ["A 1 2 1 0.4", "", "2 plans for 2 spacecraft. Score 0.2, lower bound 0.2."]


def test_the_explanation_says_who_holds_the_antenna():
    assert "antenna held by 2" in plan("--explain").stdout
    document = json.loads(plan("--explain", "--json", "--spacecraft=1").stdout)
    assert [window["verdict"] for window in document["passes"]] == ["antennaTaken", "startsPlan", "endsChain"]
    [holder] = document["passes"][0]["heldBy"]
    assert (holder["spacecraftId"], holder["contactEndTime"]) == ("2", "2025-03-12T01:09:00Z")
    assert document["stations"] == [{"kppId": "A", "antennas": 1, "contacts": 2, "peak": 1, "busyMinutes": 22}]


def test_the_options_change_the_file():
    assert starts(plan("--json", "--antennas=A=2")) == {"1": "01:00", "2": "01:00"}
    assert starts(plan("--json", "--now=2025-03-12T01:10Z")) == {"1": "01:30"}
    assert starts(plan("--json", "--target-minutes=600")) == {}


def test_a_station_that_the_file_does_not_describe_has_no_limit():
    assert starts(plan("--json", stations=[])) == {"1": "01:00", "2": "01:00"}
    assert "A no limit 2 2 0.3" in " ".join(plan(stations=[]).stdout.split())


def test_stations_with_like_names_are_told_apart_when_both_are_listed():
    stations = [{"id": "A", "antennas": 2}, {"id": "a", "antennas": 1}]
    assert starts(plan("--json", stations=stations)) == {"1": "01:00", "2": "01:00"}


def test_a_name_is_shown_as_text():
    assert "a\\x1b[2J" in plan(spacecraft=[{"id": "a\x1b[2J", "passes": passes("01:0", "07:0")}]).stdout


@pytest.mark.parametrize(
    ("arguments", "changes", "message"),
    [
        ([], {"body": "[]"}, "expected a JSON object with stations and spacecraft"),
        ([], {"body": gzip.compress(b"{}")[:-9]}, "not a whole gzip file"),
        ([], {"body": gzip.compress(b" " * 2**20) * 129}, "limit of 128 MiB"),
        ([], {"stations": [{"id": "A", "antennas": 0}]}, "stations[0].antennas"),
        ([], {"stations": FLEET["stations"] * 2}, "stations: the id 'A' is used more than once"),
        ([], {"spacecraft": [{"id": 1, "passes": [{"stationId": "A"}]}]}, "spacecraft[0].passes[0].startTime: missing"),
        ([], {"spacecraft": [{"id": 1, "passes": 3}]}, "spacecraft[0].passes: expected a JSON list"),
        (
            [],
            {"stations": [{"id": "a", "antennas": 1}]},
            "spacecraft[0].passes: the station 'A' is not listed, but 'a'",
        ),
        ([], {"stations": [{"id": " A.", "antennas": 1}]}, "but ' A.' is; spell them alike, or list both"),
        ([], {"stations": [{"id": "\uff21", "antennas": 1}]}, "but '\\uff21' is"),
        (["--antennas=B=2"], {}, "there is no station 'B'"),
        (["--antennas=A"], {}, "expected STATION=N"),
        (["--spacecraft=3"], {}, "no spacecraft '3'"),
        (["--outage", "A", "now", "2025-03-13T00:00Z"], {}, "need --fleet and no FILE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(arguments, changes, message):
    result = plan(*arguments, **changes)
    assert result.exit_code != 0
    assert message in result.stderr
