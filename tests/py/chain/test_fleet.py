"""The fleet in live use: any stored state gives a schedule that can be flown, and the schedule stays put."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from support.fleets import HOUR, LiveFleet, is_overbooked
from tgu_bridge.chain import (
    Boundary,
    Contact,
    Hole,
    Network,
    Pass,
    Planner,
    Rules,
    Situation,
    Spacecraft,
    Station,
    calculate_chain,
    contacts_of,
    explain_fleet,
    plan_fleet,
    search,
)
from tgu_bridge.wire.fleet_file import parse_fleet
from tgu_bridge.wire.passes import PassFields

NOW = datetime(2025, 3, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def one_attempt(monkeypatch):
    """More only cost time here."""
    monkeypatch.setattr(search, "MAX_ATTEMPTS", 1)


def radar_fleet():
    body = (Path(__file__).parents[2] / "cases" / "fleets" / "radar-39.json.gz").read_bytes()
    return parse_fleet(body, UTC, PassFields(), now=None, present=NOW)


def tangled_fleet(seed):
    """Committed ends, holes, spent starts, constant view, and stored plans that overbook or have lost their passes."""
    random = Random(seed)

    def time(latest=1500):
        return NOW + random.randrange(0, latest, 5) * MINUTE

    def spacecraft(name):
        starts = {(random.choice("AABC"), time()) for _ in range(random.randint(0, 16))}
        passes = [Pass(kpp, start, start + random.choice([2, 4, 4, 5]) * MINUTE) for kpp, start in sorted(starts)]
        passes += [Pass("D", time(100), NOW + 25 * HOUR)] * (random.random() < 0.2)
        rules = Rules(
            target=random.choice([2, 6]) * HOUR,
            max_upload_ahead=random.choice([0, 3]) * HOUR,
            priority=random.choice([1, 1, 5]),
        )
        ends = sorted(Boundary(time(400), "A") for _ in range(3))
        situation = Situation(
            NOW,
            passes,
            committed_end=random.choice([None, ends[2], ends[2]]),
            spent_starts=[time(400)],
            spent_kpp_ids=["A"],
        )
        if situation.committed_end and random.random() < 0.5:
            situation = replace(situation, holes=[Hole(random.choice([None, ends[0]]), ends[1])])
        planned = calculate_chain(situation, rules) if random.random() < 0.7 else []
        passes = [window for window in passes if random.random() < 0.9]
        reopened = random.choice([None, None, *planned[:1]])
        return Spacecraft(name, replace(situation, passes=passes, planned=planned, reopened=reopened), rules)

    stations = {name: Station(random.choice([1, 1, 2]), 20 * MINUTE) for name in random.choice(["A", "AB", "ABD"])}
    start = time(500)
    return [spacecraft(str(number)) for number in range(6)], Network(
        stations, [Contact("held", "A", start, start + 10 * MINUTE)]
    )


@pytest.mark.parametrize("seed", range(30))
def test_any_stored_state_gives_sound_chains_that_neither_a_rebuild_nor_the_order_changes(seed):
    fleet, network = tangled_fleet(seed)
    schedule = plan_fleet(fleet, network)
    contacts = [*network.contacts, *contacts_of(schedule.chains)]
    assert not is_overbooked(contacts, network.stations)
    assert 0 <= schedule.bound <= schedule.score
    assert plan_fleet(fleet[::-1], network) == schedule
    assert len(explain_fleet(fleet, network, schedule.chains)) == len(fleet)

    planner = Planner(Network(network.stations, contacts))
    for spacecraft in fleet:
        plans, situation = schedule.chains[spacecraft.id], spacecraft.situation
        hole_ends = {hole.end.time for hole in situation.holes}
        assert all(before.end == after.start or before.end in hole_ends for before, after in pairwise(plans))
        for plan in plans:
            assert NOW < plan.contact_start <= plan.start < plan.end
            assert any(
                station == plan.kpp_id and start <= plan.contact_start < plan.contact_end <= end
                for station, start, end in situation.passes
            )
        rebuilt = planner.chain(spacecraft.with_plans(plans))
        assert (rebuilt, contacts_of({"": rebuilt})) == (plans, contacts_of({"": plans}))


def test_with_no_described_station_each_chain_is_the_one_that_it_has_alone():
    fleet, _ = radar_fleet()
    schedule = plan_fleet(fleet, Network())
    assert schedule.chains == {name: calculate_chain(situation, rules) for name, situation, rules in fleet}
    assert schedule.bound == schedule.score


def test_an_empty_fleet_has_an_empty_schedule():
    assert plan_fleet([], Network({"A": Station(1)})).chains == {}


def test_a_refresh_that_moves_passes_by_five_seconds_supersedes_under_one_percent_of_plans():
    live = LiveFleet(*radar_fleet(), lookahead=72 * HOUR)
    live.refresh(drift_seconds=0)
    assert max(live.refresh() for _ in range(3)) < 0.01


def test_as_the_horizon_rolls_near_plans_stay_and_those_flown_score_far_better_than_without_the_fleet_job():
    tallies = []
    for with_fleet_job in (True, False):
        live = LiveFleet(*radar_fleet(), lookahead=36 * HOUR, with_fleet_job=with_fleet_job)
        live.refresh()
        live.tally.superseded_soon = 0
        for _ in range(12):
            live.advance(3 * HOUR)
            live.refresh()
        tallies.append(live.tally)
    together, one_after_another = tallies
    assert together.flown > 200
    assert together.gaps == 0
    assert together.superseded_soon < 0.05 * together.flown
    assert together.flown_score < one_after_another.flown_score / 2
