"""The passes on a line of whole microseconds, where arithmetic is exact and knows no daylight saving."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from tgu_bridge.chain.model import Pass, Rules
from tgu_bridge.errors import UserError

MAX_CONSTANT_VIEW_POINTS = 500_000
MICROSECOND = timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Point = tuple[int, str]
"""A boundary: its moment and its station."""


def to_moment(time: datetime) -> int:
    return (time - _EPOCH) // MICROSECOND


def to_time(moment: int) -> datetime:
    return _EPOCH + moment * MICROSECOND


class Timeline:
    """What the passes offer, whatever is stored."""

    def __init__(self, passes: Iterable[Pass], rules: Rules) -> None:
        self._target = rules.target // MICROSECOND
        self._tolerance = rules.tolerance // MICROSECOND
        self._passes = sorted(  # to_moment, inlined: it runs twice for each pass
            [((start - _EPOCH) // MICROSECOND, name, (end - _EPOCH) // MICROSECOND) for name, start, end in passes]
        )
        self._constant_view = self._constant_view_points(self._target)
        self.openings: list[Point] = [(start, station) for start, station, _ in self._passes]
        """Pass starts and constant-view points, in order."""
        if self._constant_view:
            self.openings = sorted([*self.openings, *self._constant_view])

    def _constant_view_points(self, target: int) -> set[Point]:
        multiples = [
            (range(start - start % target + target, end, target), station)
            for start, station, end in self._passes
            if end - start > target
        ]
        if sum(len(moments) for moments, _ in multiples) > MAX_CONSTANT_VIEW_POINTS:
            raise UserError(
                f"passes longer than the target offer more than the limit of {MAX_CONSTANT_VIEW_POINTS:,} "
                "boundaries; raise the target or shorten the lookahead"
            )
        return {(moment, station) for moments, station in multiples for moment in moments}

    def is_constant_view(self, point: Point) -> bool:
        return point in self._constant_view

    def last_opening(self, start: Point, end: int) -> Point:
        """The latest opening of the pass with this start and end."""
        multiple = (end - 1) // self._target * self._target, start[1]
        return max(start, multiple) if multiple in self._constant_view else start

    def opening_for(self, boundary: Point) -> int | None:
        """The moment of the opening that a stored boundary stands in for, if there still is one."""
        moment, station = boundary
        if boundary in self._constant_view:
            return moment
        low = bisect_left(self._passes, (moment - self._tolerance,))
        high = bisect_left(self._passes, (moment + self._tolerance + 1,), low)
        near = [(abs(start - moment), start) for start, name, _ in self._passes[low:high] if name == station]
        return min(near)[1] if near else None

    def passes_at(self, moment: int) -> Iterator[Point]:
        """The start and station of each pass that is under way at the moment, or begins within the tolerance."""
        for start, station, end in self._passes:
            if start - self._tolerance > moment:
                return
            if moment < end:
                yield start, station
