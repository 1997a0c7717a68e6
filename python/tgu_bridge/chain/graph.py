"""Finds the cheapest chain of every spacecraft at once, in numpy.

It is the search of `choice` with two shortcuts, which make it over thirty times as fast: it tries only some ends for
each start, and it breaks no ties. So it only guides the fleet's search; `choice` has the last word on each chain.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tgu_bridge.chain.bottlenecks import Floats, Integers
from tgu_bridge.chain.stretch import Stretch
from tgu_bridge.chain.timeline import Upload

# Which boundaries may end a plan, counted from the one at the target: all the near ones, and fewer further out.
END_OFFSETS = np.array([-16, -12, -9, *range(-7, 10), 11, 13, 16, 20, 26, 35, 50])
START_OFFSETS = np.array([*range(24), 26, 29, 33, 38, 45, 55, 70, 100, 150])


class Bidder(NamedTuple):
    """A stretch that competes for antennas."""

    stretch: Stretch
    weight: float
    """Turns its costs into the fleet's, in which one is about the cost of a plan a sixth of the target off the band."""
    offers: Mapping[int, Sequence[Upload]]
    """The free contacts of each boundary that has some."""


class _Part(NamedTuple):
    """One bidder's boundaries. Each has a row of possible ends, and a run of contacts."""

    ends: Integers
    costs: Floats
    levels: Integers
    starts: Integers
    start_costs: Floats
    contact_counts: Integers
    contact_costs: Floats


class Graph:
    """Boundaries are numbered through the fleet, and so are contacts, in the order of the bidders' offers."""

    def __init__(self, bidders: Sequence[Bidder]) -> None:
        parts = [_part(bidder) for bidder in bidders]
        firsts = np.cumsum([0] + [len(part.levels) for part in parts])
        self._ends = np.concatenate([part.ends + first for part, first in zip(parts, firsts, strict=False)])
        self._starts = np.stack([part.starts + first for part, first in zip(parts, firsts, strict=False)])
        self._start_costs = np.stack([part.start_costs for part in parts])
        self._costs = np.concatenate([part.costs for part in parts])
        self._levels = np.concatenate([part.levels for part in parts])
        self._contact_costs = np.concatenate([part.contact_costs for part in parts])
        counts = np.concatenate([part.contact_counts for part in parts])
        self._has_contacts = counts > 0
        self._first_contact = counts.cumsum() - counts
        self._most_contacts = int(counts.max())
        self._counts = counts

        # A boundary's ends all have lower levels than it has, so each level is one step for the whole fleet.
        order = np.argsort(self._levels, kind="stable")
        by_level = np.split(order, np.flatnonzero(np.diff(self._levels[order])) + 1)[1:]
        self._steps = [(nodes, self._ends[nodes].T.copy(), self._costs[nodes].T.copy()) for nodes in by_level]
        self.work = self._ends.size + 5000 * len(self._steps)
        """Of one search, in plans tried. A step's overhead counts too."""

    def cheapest(self, tolls: Floats) -> tuple[float, Integers]:
        """The total cost of the cheapest chains, with these tolls on the contacts, and the contacts that they use."""
        tolls = tolls + self._contact_costs
        totals = np.zeros(len(self._levels))
        totals[self._has_contacts] = np.minimum.reduceat(tolls, self._first_contact[self._has_contacts])
        for nodes, ends, costs in self._steps:
            options = totals.take(ends)
            options += costs
            totals[nodes] += options.min(axis=0)

        options = totals[self._starts] + self._start_costs
        at, visited = _row_minima(self._starts, options), []
        while len(at := at[self._levels[at] > 0]):
            visited.append(at)
            ends = self._ends[at]
            at = _row_minima(ends, totals[ends] + self._costs[at])

        used = np.concatenate([at, *visited])
        used = used[self._has_contacts[used]]
        choices = np.minimum(np.arange(self._most_contacts), self._counts[used, None] - 1)
        contacts = self._first_contact[used, None] + choices
        return float(options.min(axis=1).sum()), _row_minima(contacts, tolls[contacts])


def _row_minima(items: Integers, costs: Floats) -> Integers:
    cheapest: Integers = items[np.arange(len(items)), costs.argmin(axis=1)]
    return cheapest


def _part(bidder: Bidder) -> _Part:
    stretch, weight, offers = bidder
    target, delta = stretch.limits.target, stretch.limits.delta
    claimed = [] if stretch.start is None else [stretch.start]
    moments = [*claimed, *offers, *stretch.moments[stretch.stop :]]
    stop, last = len(claimed) + len(offers), len(moments) - 1
    times, nodes = np.array(moments), np.arange(len(moments))

    aim = np.searchsorted(times, times + target)
    # Very short plans are left out where there are many others, because they add levels.
    nearest = np.maximum(np.minimum(np.searchsorted(times, times + (target - delta) // 2), aim - 4), nodes + 1)
    ends = np.minimum(np.maximum(aim[:, None] + END_OFFSETS, nearest[:, None]), last)
    ends = np.column_stack([ends, np.full(len(ends), stop)])  # no chain is forced to overbook

    index = {moment: node for node, moment in enumerate(moments)}
    contact_counts = np.array([len(offers.get(moment, ())) for moment in moments])
    contact_costs, kept, gains = np.zeros(contact_counts.sum()), np.zeros(len(moments)), stretch.gains_to_move
    first_contact = contact_counts.cumsum() - contact_counts
    for ((start, station), (end, _)), gain in gains.items():
        uploads = [stretch.claimed[start]] if start in stretch.claimed else offers.get(start, ())
        if start in index and end in index and any(upload.station == station for upload in uploads):
            ends[index[start], 0], kept[index[start]] = index[end], gain
            for contact, upload in enumerate(offers.get(start, ()), first_contact[index[start]]):
                contact_costs[contact] = gain * (upload.station != station)
    costs = np.maximum(np.abs(times[ends] - times[:, None] - target) - delta, 0).astype(float) ** 2
    costs[:, 0] -= kept

    levels = [0] * len(moments)
    for node, end in reversed(list(enumerate(ends[:stop].min(axis=1).tolist()))):
        levels[node] = max(levels[node + 1], levels[end] + 1)
    starts = np.minimum(np.append(START_OFFSETS, stop), 0 if claimed else stop)
    late = (times[starts] - (claimed or stretch.moments)[0]).astype(float) ** 2
    return _Part(ends, costs * weight, np.array(levels), starts, late * weight, contact_counts, contact_costs * weight)
