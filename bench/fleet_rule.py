"""The fleet's rule under the default settings, stated apart from the product. It judges both our schedule and CP-SAT's.

It covers what the fleet cases hold: equal priorities, nothing stored or committed, and no constant view.
"""

import gzip
import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from bench.rounds import check

HOUR = 3600
TARGET, DELTA, LEAD, MAX_CONTACT = 6 * HOUR, HOUR, 300, 900


class Boundary(NamedTuple):
    """A pass at which a plan starts or ends. Times are seconds since the epoch."""

    time: float
    station: str


Chains = Mapping[str, Sequence[Boundary]]
"""By spacecraft. Each boundary but the last starts a plan."""


def outside_band(length: float) -> float:
    return (max(abs(length - TARGET) - DELTA, 0) / HOUR) ** 2


class Sky:
    """One spacecraft's passes, in order."""

    def __init__(self, held_until: Mapping[Boundary, float]) -> None:
        self.held_until = held_until
        """When the antenna is free again after a contact in each."""
        self.boundaries = sorted(held_until)
        self.times = [boundary.time for boundary in self.boundaries]
        self.stop = bisect_right(self.times, self.times[-1] - (TARGET - DELTA))
        """A chain ends at its first boundary from this index on."""

    def lateness(self, time: float) -> float:
        return ((time - self.times[0]) / HOUR) ** 2


class Case:
    def __init__(self, path: Path) -> None:
        file = json.loads(gzip.decompress(path.read_bytes()))
        self.antennas: dict[str, int] = {station["id"]: station["antennas"] for station in file["stations"]}
        turnaround = {station["id"]: station["turnaroundSeconds"] for station in file["stations"]}
        earliest = _seconds(file["now"]) + LEAD
        self.skies: dict[str, Sky] = {}
        for spacecraft in file["spacecraft"]:
            passes = [(_seconds(p["startTime"]), _seconds(p["endTime"]), p["stationId"]) for p in spacecraft["passes"]]
            self.skies[spacecraft["id"]] = Sky(
                {
                    Boundary(start, station): min(end, start + MAX_CONTACT) + turnaround[station]
                    for start, end, station in passes
                    if start > earliest
                }
            )

    def score(self, chains: Chains) -> float:
        """Refuses a schedule that could not be flown."""
        score = 0.0
        steps: dict[str, list[tuple[float, int]]] = {station: [] for station in self.antennas}
        for name, sky in self.skies.items():
            chain = chains[name]
            lengths = [end.time - start.time for start, end in pairwise(chain)]
            check(f"boundaries of {name} on no pass", len(set(chain) - set(sky.boundaries)), 0)
            check(f"plans of {name} with no length", sum(length <= 0 for length in lengths), 0)
            check(f"boundaries of {name} that end a chain", len(set(chain) & set(sky.boundaries[sky.stop :])), 1)
            score += sky.lateness(chain[0].time) + sum(map(outside_band, lengths))
            for start in chain[:-1]:
                steps[start.station] += [(start.time, 1), (sky.held_until[start], -1)]
        for station, antennas in self.antennas.items():
            held = accumulate(step for _, step in sorted(steps[station]))
            check(f"overbookings of {station}", sum(count > antennas for count in held), 0)
        return score


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()
