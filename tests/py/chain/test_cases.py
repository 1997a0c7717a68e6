"""Chains for passes that SGP4 gave on real orbits."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from tgu_bridge.chain import Pass, Rules, Situation, calculate_chain
from tgu_bridge.wire.passes import parse_passes
from tgu_bridge.wire.times import iso_utc

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/chains.jsonl").read_bytes().splitlines()]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def inputs(case):
    rules = Rules(timedelta(minutes=case["target_minutes"]), timedelta(minutes=case["delta_minutes"]))
    return datetime.fromisoformat(case["now"]), parse_passes(json.dumps(case["payload"]).encode(), UTC), rules


@each_case
def test_real_passes_give_the_expected_chain(case):
    now, passes, rules = inputs(case)
    chain = calculate_chain(Situation(now, passes), rules)
    assert [{"startTime": iso_utc(p.start), "endTime": iso_utc(p.end), "kppId": p.kpp_id} for p in chain] == case[
        "plans"
    ]


@each_case
def test_a_routine_orbit_update_changes_no_plan(case):
    now, passes, rules = inputs(case)
    stored = calculate_chain(Situation(now, passes), rules)
    random = Random(1)
    moved = [Pass(p.station, p.start + timedelta(seconds=random.randint(-5, 5)), p.end) for p in passes]
    assert calculate_chain(Situation(now, moved, planned=stored), rules) == stored
