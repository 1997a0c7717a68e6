"""The fleet's rule stated plainly, and the calculation against it on small random fleets."""

from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise
from math import inf
from random import Random

import pytest

from support.fleets import HOUR, is_overbooked, outside_band
from tgu_bridge.chain import (
    Contact,
    Network,
    Pass,
    Rules,
    Situation,
    Spacecraft,
    Station,
    calculate_chain,
    contacts_of,
    plan_fleet,
)

NOW = datetime(2025, 3, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def contact_on(window, spacecraft):
    end = min(window.end, window.start + spacecraft.rules.max_contact)
    return Contact(spacecraft.id, window.station, window.start, end)


def ends_the_chain(time, spacecraft):
    last = max(window.start for window in spacecraft.situation.passes)
    return last - time < spacecraft.rules.target - spacecraft.rules.delta


def lateness(time, spacecraft):
    return ((time - min(window.start for window in spacecraft.situation.passes)) / HOUR) ** 2


def score(boundaries, spacecraft):
    outside = sum(outside_band(end - start, spacecraft.rules) for start, end in pairwise(boundaries))
    return lateness(boundaries[0], spacecraft) + outside


def best_chain(spacecraft, may_use):
    """The least score of one spacecraft, and its contacts. The end of the last plan needs none."""
    passes = spacecraft.situation.passes

    @cache
    def onwards(window):
        if ends_the_chain(window.start, spacecraft):
            return 0, ()
        if not may_use(contact := contact_on(window, spacecraft)):
            return inf, ()
        return min(
            (outside_band(end.start - window.start, spacecraft.rules) + onwards(end)[0], (contact, *onwards(end)[1]))
            for end in passes
            if end.start > window.start
        )

    return min((lateness(window.start, spacecraft) + onwards(window)[0], onwards(window)[1]) for window in passes)


def least_fleet_score(fleet, stations):
    """Branch and bound: of the contacts that overbook a station together, one must go."""
    least, seen = inf, set()

    def search(barred):
        nonlocal least
        chains = [best_chain(spacecraft, lambda contact: contact not in barred) for spacecraft in fleet]
        total = sum(spacecraft.rules.priority * own for spacecraft, (own, _) in zip(fleet, chains, strict=True))
        if total >= least:
            return
        clash = [contact for _, contacts in chains for contact in contacts]
        if not is_overbooked(clash, stations):
            least = total
            return
        for contact in list(clash):
            if is_overbooked(others := [other for other in clash if other != contact], stations):
                clash = others
        for more in (barred | {contact} for contact in clash):
            if more not in seen:
                seen.add(more)
                search(more)

    search(frozenset())
    return least


def small_fleet(seed):
    """Passes come in crowds, as those of spacecraft in one orbital plane do."""
    random = Random(seed)
    stations = {"A": Station(1, 2 * MINUTE), "B": Station(random.choice([1, 1, 2]), random.choice([0, 5]) * MINUTE)}
    crowds = [(random.choice("AAB"), NOW + (30 + 100 * lap) * MINUTE) for lap in range(11)]
    fleet = []
    for number in range(random.randint(2, 4)):
        starts = [(name, time + random.randint(0, 25) * MINUTE) for name, time in random.sample(crowds, 8)]
        passes = [Pass(name, start, start + random.randint(3, 20) * MINUTE) for name, start in starts]
        rules = Rules(target=random.choice([4, 6, 6]) * HOUR, priority=random.choice([1, 1, 3]))
        fleet.append(Spacecraft(str(number), Situation(NOW, passes), rules))
    return fleet, stations


def score_of_plans(plans, spacecraft):
    if not plans:
        return best_chain(spacecraft, lambda _: False)[0]
    return score([*(plan.start for plan in plans), plans[-1].end], spacecraft)


@pytest.mark.parametrize("seed", range(40))
def test_a_small_fleet_gets_the_least_score_that_there_is(seed):
    fleet, stations = small_fleet(seed)
    schedule = plan_fleet(fleet, Network(stations))
    assert not is_overbooked(contacts_of(schedule.chains), stations)
    flown = sum(craft.rules.priority * score_of_plans(schedule.chains[craft.id], craft) for craft in fleet)
    least = least_fleet_score(fleet, stations)
    assert flown == pytest.approx(least)
    assert schedule.score == pytest.approx(least)


@pytest.mark.parametrize("seed", range(100))
def test_a_rebuild_gets_the_least_score_that_the_held_contacts_leave(seed):
    (spacecraft, *others), stations = small_fleet(seed)
    held = [contact_on(window, others[0]) for window in others[0].situation.passes]
    plans = calculate_chain(spacecraft.situation, spacecraft.rules, Network(stations, held))
    assert not is_overbooked([*held, *contacts_of({spacecraft.id: plans})], stations)
    least, _ = best_chain(spacecraft, lambda contact: not is_overbooked([*held, contact], stations))
    assert score_of_plans(plans, spacecraft) == pytest.approx(least)
