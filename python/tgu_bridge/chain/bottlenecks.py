"""The moments at which a station could be overbooked. Each is a constraint, and carries a price."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tgu_bridge.chain.antennas import Antennas, Occupancy
from tgu_bridge.chain.timeline import Upload

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Bottlenecks:
    """Numbered by station and time, so that contact `i` holds an antenna at those from `first[i]` up to `past[i]`."""

    def __init__(self, uploads: Sequence[Upload], antennas: Antennas) -> None:
        numbers = {name: number for number, name in enumerate(sorted(antennas.occupancy))}
        stations = np.array([numbers.get(upload.station, -1) for upload in uploads])
        starts = np.array([upload.start for upload in uploads], np.int64)
        ends = np.array([upload.end for upload in uploads], np.int64)
        self.first, self.past = np.zeros_like(starts), np.zeros_like(starts)
        self.free: Integers = np.zeros(0, np.int64)
        """The antennas that are free at each."""
        for name, number in numbers.items():
            occupancy, here = antennas.occupancy[name], np.flatnonzero(stations == number)
            held_from, held_until = starts[here], ends[here] + occupancy.turnaround
            moments, free = _tight_moments(held_from, held_until, occupancy)
            self.first[here] = len(self.free) + np.searchsorted(moments, held_from)
            self.past[here] = len(self.free) + np.searchsorted(moments, held_until)
            self.free = np.concatenate([self.free, free])

    def tolls(self, prices: Floats) -> Floats:
        """What each contact costs."""
        sums: Floats = np.concatenate([[0], prices.cumsum()])
        return sums[self.past] - sums[self.first]

    def overbooking(self, contacts: Integers) -> Integers:
        """How many more antennas these contacts need at each than are free; negative where some are idle."""
        size = len(self.free) + 1
        changes = np.bincount(self.first[contacts], minlength=size) - np.bincount(self.past[contacts], minlength=size)
        needed: Integers = changes.cumsum()[:-1]
        return needed - self.free


def _tight_moments(starts: Integers, ends: Integers, occupancy: Occupancy) -> tuple[Integers, Integers]:
    """Where more of these intervals meet than antennas are free, and how many are free there."""
    moments = np.union1d(starts, occupancy.moments)
    held = np.array(occupancy.held)[np.searchsorted(occupancy.moments, moments, "right") - 1]
    free = np.maximum(occupancy.antennas - held, 0)
    begun, ended = (np.searchsorted(np.sort(times), moments, "right") for times in (starts, ends))
    # A moment says nothing new if the next one has all its intervals and no more antennas.
    implied = np.append((ended[1:] == ended[:-1]) & (free[1:] <= free[:-1]), False)
    tight = (begun - ended > free) & ~implied
    return moments[tight], free[tight]
