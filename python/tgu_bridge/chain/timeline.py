"""The moments at which a spacecraft's passes let a plan start."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from tgu_bridge.chain.model import Pass, Passes, Rules, Station
from tgu_bridge.chain.moments import MICROSECOND
from tgu_bridge.errors import UserError

MAX_CONSTANT_VIEW_POINTS = 500_000

Point = tuple[int, str]
"""A boundary: its moment and its station."""
Window = tuple[int, str, int]
"""A pass: its start, station and end."""


class Upload(NamedTuple):
    """A plan's contact."""

    station: str
    start: int
    end: int


class Timeline:
    """What the passes offer, whatever is stored."""

    def __init__(self, passes: Iterable[Pass], rules: Rules, stations: Mapping[str, Station]) -> None:
        self._target = rules.target // MICROSECOND
        self._tolerance = rules.tolerance // MICROSECOND
        packed = Passes.of(passes)
        starts = packed.starts.tolist()
        self._passes: list[Window] = list(zip(starts, packed.stations, packed.ends.tolist(), strict=True))
        self.shares_antennas = bool(stations) and not stations.keys().isdisjoint(packed.stations)
        self._long_passes = [self._passes[i] for i in (packed.ends - packed.starts > self._target).nonzero()[0]]
        slots = {
            name: (rules.max_contact + stations[name].turnaround) // MICROSECOND
            for _, name, _ in self._long_passes
            if name in stations
        }
        self._constant_view = self._constant_view_points(slots)
        self.openings: list[Point] = list(zip(starts, packed.stations, strict=True))
        """Pass starts and constant-view points, in order."""
        if self._constant_view:
            self.openings = sorted([*self.openings, *self._constant_view])

    def _constant_view_points(self, slots: Mapping[str, int]) -> dict[Point, Window]:
        """Multiples of the target. A described station adds slots between them, so that spacecraft can take turns."""
        target, count, grids = self._target, 0, []
        for window in self._long_passes:
            start, station, end = window
            slot = min(slots.get(station, target), target)
            for offset in range(0, target - slot + 1, slot):
                moments = range(start - (start - offset) % target + target, end, target)
                grids.append((moments, window))
                count += len(moments)
                if count > MAX_CONSTANT_VIEW_POINTS:
                    raise UserError(
                        f"passes longer than the target offer more than the limit of {MAX_CONSTANT_VIEW_POINTS:,} "
                        "boundaries; raise the target or shorten the lookahead"
                    )
        return {(moment, window[1]): window for moments, window in grids for moment in moments}

    @cached_property
    def openings_by_moment(self) -> dict[int, list[str]]:
        stations: dict[int, list[str]] = {}
        for moment, station in self.openings:
            stations.setdefault(moment, []).append(station)
        return stations

    def last_opening(self, window: Window) -> int:
        start, station, end = window
        multiple = (end - 1) // self._target * self._target
        return max(start, multiple) if (multiple, station) in self._constant_view else start

    def opening_for(self, boundary: Point) -> tuple[int, Window] | None:
        """The opening that a boundary stands in for, and its pass. In constant view, any moment is an opening."""
        moment, station = boundary
        if window := self._constant_view.get(boundary):
            return moment, window
        low = bisect_left(self._passes, (moment - self._tolerance,))
        high = bisect_left(self._passes, (moment + self._tolerance + 1,), low)
        near = [window for window in self._passes[low:high] if window[1] == station and moment < window[2]]
        if near:
            window = near[0] if len(near) == 1 else min(near, key=lambda window: abs(window[0] - moment))
            return window[0], window
        return next(((moment, window) for window in self.constant_view_at(moment) if window[1] == station), None)

    def constant_view_at(self, moment: int) -> Iterator[Window]:
        return (window for window in self._long_passes if window[0] <= moment < window[2])

    def passes_at(self, moment: int) -> Iterator[Window]:
        """Each pass that is under way at the moment, or begins within the tolerance."""
        for window in self._passes:
            if window[0] - self._tolerance > moment:
                return
            if moment < window[2]:
                yield window

    def openings_between(self, low: int, high: int) -> list[Point]:
        """From `low` up to, but without, `high`."""
        return self.openings[bisect_left(self.openings, (low,)) : bisect_left(self.openings, (high,))]
