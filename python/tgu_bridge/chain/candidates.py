"""Where a chain may have a boundary, and how it must begin."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum

from tgu_bridge.chain.model import Plan, Rules, Situation
from tgu_bridge.chain.timeline import MICROSECOND, Point, Timeline, to_moment

Link = tuple[Point, Point]
"""A plan: its two boundaries."""


def to_link(plan: Plan) -> Link:
    return (to_moment(plan.start), plan.kpp_id), (to_moment(plan.end), plan.end_kpp_id)


class Obstacle(StrEnum):
    """Why a moment cannot be a boundary."""

    PAST = "past"
    TOO_SOON = "too_soon"
    COMMITTED = "committed"
    SPENT = "spent"


class Limits:
    """What the clock and the settled plans rule out."""

    def __init__(self, situation: Situation, rules: Rules) -> None:
        self._now = to_moment(situation.now)
        self._horizon = self._now + rules.lead // MICROSECOND
        self._tolerance = rules.tolerance // MICROSECOND
        self._spent = sorted(map(to_moment, situation.spent_starts))
        end = situation.committed_end
        self.committed_end = to_moment(end.time) if end else None
        self.committed_station = end.station if end else None
        last_spent = [start + self._tolerance for start in self._spent[-1:]]
        self.clear_after = max(self._horizon, self.committed_end or self._horizon, *last_spent)
        """No later moment has an obstacle."""

    def obstacle(self, moment: int, *, needs_lead: bool = True) -> Obstacle | None:
        if moment > self.clear_after:
            return None
        if moment <= self._now:
            return Obstacle.PAST
        if self.committed_end is not None and moment < self.committed_end:
            return Obstacle.COMMITTED
        if needs_lead and moment <= self._horizon:
            return Obstacle.TOO_SOON
        nearest = bisect_left(self._spent, moment - self._tolerance)
        if nearest < len(self._spent) and self._spent[nearest] <= moment + self._tolerance:
            return Obstacle.SPENT
        return None


class Candidates:
    """The station of each possible boundary. The chain starts at the earliest one, after `reopened` if that stays."""

    def __init__(self, timeline: Timeline, limits: Limits, stored: Sequence[Link], reopened: Link | None) -> None:
        self._timeline = timeline
        self._limits = limits
        self._stored_starts = {start for start, _ in stored}
        continuation = self._continuation()
        # A reopened plan has been issued once, so neither of its boundaries has to wait for the lead.
        if reopened and not all(point == continuation or self._usable_opening(point, False) for point in reopened):
            reopened = None
        self.reopened = reopened

        self.stand_ins: dict[Point, int] = {}
        """The opening that each usable stored boundary replaces."""
        for point in {point for link in stored for point in link}:
            if opening := self._usable_opening(point, point not in self._stored_starts):
                self.stand_ins[point] = opening[0]
        first = reopened[1] if reopened else continuation
        for point in filter(None, (continuation, first)):
            if opening := self._usable_opening(point, False):
                self.stand_ins[point] = opening[0]
        self.stations = self._stations_from(first)

    def _usable_opening(self, point: Point, needs_lead: bool) -> Point | None:
        if self._limits.obstacle(point[0], needs_lead=needs_lead):
            return None
        moment = self._timeline.opening_for(point)
        return None if moment is None else (moment, point[1])

    def _continuation(self) -> Point | None:
        """The committed end, if the next plan can be uploaded right there."""
        end = self._limits.committed_end
        if end is None:
            return None
        stored = {station for moment, station in self._stored_starts if moment == end}
        if self._limits.obstacle(end, needs_lead=not stored):
            return None
        in_view = {station for _, station in self._timeline.passes_at(end)}
        preferred = in_view & {self._limits.committed_station} or in_view & stored or in_view
        return (end, min(preferred)) if preferred else None

    def _stations_from(self, first: Point | None) -> dict[int, str]:
        openings = self._timeline.openings
        # Filled from the highest station down, so the lowest of those that start together remains.
        stations = dict(reversed(openings))
        for moment, _ in openings[: bisect_left(openings, (self._limits.clear_after + 1,))]:
            if self._limits.obstacle(moment):
                stations.pop(moment, None)
        for moment in self.stand_ins.values():
            stations.pop(moment, None)
        stations.update(sorted(self.stand_ins, reverse=True))
        if first:
            for moment in [moment for moment in stations if moment < first[0]]:
                del stations[moment]
            stations[first[0]] = first[1]
        return stations
