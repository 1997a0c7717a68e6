"""What the keys `passes` and `opportunities` share: the fleet, the places, and the proof of the same windows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta

import numpy as np
from sgp4.exporter import export_tle

from bench.baselines.access import Timed, Tle, Window
from bench.lab import Lab
from bench.rounds import SLOW_ROUNDS, Figure, Trial, interleave
from tgu_bridge.errors import UserError
from tgu_orbits.elements import parse_elements
from tgu_orbits.spacecraft import Spacecraft
from tgu_sandbox.constellation import EPOCH, constellation

SPACECRAFT = 40
START, STOP = EPOCH, EPOCH + timedelta(days=3)
SAME_SECONDS = 20  # between the middles of two windows that count as one
MAY_DIFFER = 0.003  # Models of the Earth differ, so a grazing window can exist in only one.


def fleet(lab: Lab) -> list[Tle]:
    orbits = [craft.orbit for craft in constellation(lab.size(SPACECRAFT))]
    for number, orbit in enumerate(orbits, 1):
        orbit.satnum_str, orbit.intldesg = f"{number:05}", "26001A"
    return [export_tle(orbit) for orbit in orbits]


def read(lines: Sequence[Tle]) -> list[Spacecraft]:
    return parse_elements("\n".join(line for tle in lines for line in tle))


def places(count: int) -> list[tuple[float, float]]:
    """Longitudes and latitudes, evenly from 72° south to 78° north."""
    return [((137.508 * index) % 350 - 175, float(y)) for index, y in enumerate(np.linspace(-72, 78, count))]


def share_missed(wanted: Sequence[Window], found: Sequence[Window], shortest: float) -> float:
    middles = defaultdict(list)
    for window in found:
        middles[window[:2]].append((window.start + window.end) / 2)
    length = (STOP - START).total_seconds()
    whole = [w for w in wanted if w.end - w.start >= shortest and w.start > 1 and w.end < length - 1]
    missed = sum(all(abs((w.start + w.end) / 2 - middle) > SAME_SECONDS for middle in middles[w[:2]]) for w in whole)
    return max(missed - 1, 0) / len(whole) if whole else 1


async def compare(lab: Lab, work: str, sides: dict[str, Callable[[], Timed]], shortest: float) -> Figure:
    """Each side must find the other's windows of at least `shortest` seconds."""
    _, ours = sides["ours"]()

    def trial(name: str) -> Trial:
        async def run() -> float:
            seconds, found = sides[name]()
            if (missed := max(share_missed(ours, found, shortest), share_missed(found, ours, shortest))) > MAY_DIFFER:
                raise UserError(f"{name}: {missed:.1%} of the windows differ from ours")
            return seconds

        return run

    samples = await interleave(
        min(lab.options.rounds, SLOW_ROUNDS), {name: trial(name) for name in sides}, warm_up=False
    )
    return Figure.best(f"{len(ours):,} {work}", samples)
