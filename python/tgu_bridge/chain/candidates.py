"""Where a chain may have a boundary, which contacts can upload a plan there, and how the chain must begin."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from enum import StrEnum

from tgu_bridge.chain.model import Boundary, Plan, Rules, Situation
from tgu_bridge.chain.moments import MICROSECOND, SECOND, to_moment
from tgu_bridge.chain.timeline import Point, Timeline, Upload

CONSTANT_VIEW_FIRST_STEP = 300 * SECOND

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
    """What the rules, the clock and the settled plans allow, from the end of one committed plan to the next, if any."""

    def __init__(self, situation: Situation, rules: Rules, after: Boundary | None, until: Boundary | None) -> None:
        self.target, self.delta = rules.target // MICROSECOND, rules.delta // MICROSECOND
        self.tolerance = rules.tolerance // MICROSECOND
        self.max_contact = rules.max_contact // MICROSECOND
        self.now = to_moment(situation.now)
        self.horizon = self.now + rules.lead // MICROSECOND
        self._spent = sorted(map(to_moment, situation.spent_starts))
        self._spent_plans = list(zip(map(to_moment, situation.spent_starts), situation.spent_kpp_ids, strict=False))
        self.committed_end = to_moment(after.time) if after else None
        self.committed_station = after.station if after else None
        self.until: Point | None = (to_moment(until.time), until.station or "") if until else None
        self.earliest_upload = 0
        """The earliest start of a contact for the plan at the committed end."""
        if after:
            ahead = after.time - rules.max_upload_ahead
            earlier_holes = [hole.end.time for hole in situation.holes if hole.end.time <= after.time]
            self.earliest_upload = to_moment(max(ahead, after.uploaded_by or ahead, *earlier_holes))
        last_spent = [start + self.tolerance for start in self._spent[-1:]]
        self.clear_after = max(self.horizon, self.committed_end or self.horizon, *last_spent)
        """No later moment has an obstacle, up to `until`."""

    def obstacle(self, moment: int, *, needs_lead: bool = True) -> Obstacle | None:
        if self.until and moment >= self.until[0]:
            return Obstacle.COMMITTED
        if moment > self.clear_after:
            return None
        if moment <= self.now:
            return Obstacle.PAST
        if self.committed_end is not None and moment < self.committed_end:
            return Obstacle.COMMITTED
        if needs_lead and moment <= self.horizon:
            return Obstacle.TOO_SOON
        nearest = bisect_left(self._spent, moment - self.tolerance)
        if nearest < len(self._spent) and self._spent[nearest] <= moment + self.tolerance:
            return Obstacle.SPENT
        return None

    def spent_stations(self, moment: int) -> set[str]:
        return {station for start, station in self._spent_plans if abs(start - moment) <= self.tolerance}


class Candidates:
    """The station of each possible boundary. With antennas to spare, the chain starts at the earliest one."""

    def __init__(
        self,
        timeline: Timeline,
        limits: Limits,
        stored: Sequence[Link],
        contacts: Mapping[Point, Upload],
        reopened: Link | None,
    ) -> None:
        self._timeline = timeline
        self._limits = limits
        self._contacts = contacts
        self._stored_starts = {start for start, _ in stored}
        self._continuations = self._uploads_for_committed_end()
        continuation = None
        if limits.committed_end is not None and self._continuations:
            continuation = limits.committed_end, self._continuations[0].station
        # A reopened plan has been issued once, so neither of its boundaries has to wait for the lead.
        if reopened and not all(
            point in (continuation, limits.until) or self._usable_opening(point, False) is not None
            for point in reopened
        ):
            reopened = None
        self.reopened = reopened
        self.first = reopened[1] if reopened else continuation
        """Where the chain, or its rest after `reopened`, must go on to leave no gap."""

        self.stand_ins: dict[Point, int] = {}
        """The opening that each usable stored boundary replaces."""
        for point in {point for link in stored for point in link}:
            if (opening := self._usable_opening(point, point not in self._stored_starts)) is not None:
                self.stand_ins[point] = opening
        for point in filter(None, (continuation, self.first)):
            if (opening := self._usable_opening(point, False)) is not None:
                self.stand_ins[point] = opening
        self.stations = self._stations()

    def uploads(self, moment: int, station: str) -> list[Upload]:
        """The contacts that could upload a plan that starts at this boundary. The preferred one comes first."""
        if moment == self._limits.committed_end and self._continuations:
            return self._continuations
        points = [(moment, station)]
        if self._timeline.shares_antennas:
            points += [(moment, name) for name in self._timeline.openings_by_moment.get(moment, ()) if name != station]
        openings = [(point, self._timeline.opening_for(point)) for point in points]
        return [self.upload(point, opening[1][2]) for point, opening in openings if opening]

    def upload(self, point: Point, pass_end: int, plan_start: int | None = None) -> Upload:
        """The contact from this point. Like a boundary, a stored contact stands in for one within the tolerance."""
        moment, station = point
        latest = moment + self._limits.max_contact
        end = min(pass_end, latest)
        stored = self._contacts.get((plan_start or moment, station))
        if stored and stored.start == moment and stored.end <= latest:
            end = stored.end if abs(stored.end - end) <= self._limits.tolerance else end
        return Upload(station, moment, end)

    def _usable_opening(self, point: Point, needs_lead: bool) -> int | None:
        if self._limits.obstacle(point[0], needs_lead=needs_lead):
            return None
        opening = self._timeline.opening_for(point)
        return opening[0] if opening else None

    def _uploads_for_committed_end(self) -> list[Upload]:
        limits = self._limits
        end = limits.committed_end
        if end is None:
            return []
        stored = {station for moment, station in self._stored_starts if moment == end}
        obstacle = limits.obstacle(end, needs_lead=not stored)
        if obstacle == Obstacle.SPENT and (spent := limits.spent_stations(end)):
            return [upload for upload in self._uploads_ahead_of(end, stored) if upload.station not in spent]
        if obstacle:
            return []

        def preference(upload: Upload) -> tuple[bool, bool, bool, str]:
            is_new = upload.station not in stored
            moves_a_booking = is_new and self._timeline.shares_antennas
            return moves_a_booking, upload.station != limits.committed_station, is_new, upload.station

        # Of two passes of one station that meet here, the later one counts: the earlier has only seconds left.
        pass_ends = {station: pass_end for _, station, pass_end in self._timeline.passes_at(end)}
        in_view = [self.upload((end, station), pass_end) for station, pass_end in pass_ends.items()]
        return [*sorted(in_view, key=preference), *self._uploads_ahead_of(end, stored)]

    def _uploads_ahead_of(self, end: int, stored_stations: set[str]) -> list[Upload]:
        """The stored earlier contact, and then the others from the latest back."""
        limits = self._limits
        stored = filter(None, (self._contacts.get((end, station)) for station in sorted(stored_stations)))
        points = [(start, name) for name, start, _ in stored if limits.now < start < end]
        points = [point for point in points if point[0] >= limits.earliest_upload]
        fresh = self._timeline.openings_between(max(limits.earliest_upload, limits.horizon + 1), end)
        points += sorted(fresh, key=lambda point: -point[0])
        openings = [(point, self._timeline.opening_for(point)) for point in points]
        return [self.upload(point, min(opening[1][2], end), end) for point, opening in openings if opening]

    def _stations(self) -> dict[int, str]:
        openings, limits = self._timeline.openings, self._limits
        if limits.until:
            openings = openings[: bisect_left(openings, (limits.until[0],))]
        # Filled from the highest station down, so the lowest of those that start together remains.
        stations = dict(reversed(openings))
        for moment, _ in openings[: bisect_left(openings, (limits.clear_after + 1,))]:
            if limits.obstacle(moment):
                stations.pop(moment, None)
        for moment in self.stand_ins.values():
            stations.pop(moment, None)
        stations.update(sorted(self.stand_ins, reverse=True))
        if self.first:
            for moment in [moment for moment in stations if moment < self.first[0]]:
                del stations[moment]
            stations[self.first[0]] = self.first[1]
        elif (prompt := self._prompt_start()) and all(prompt[0] < moment for moment in stations):
            stations[prompt[0]] = prompt[1]
        if limits.until:
            stations[limits.until[0]] = limits.until[1]
        return stations

    def _prompt_start(self) -> Point | None:
        """In constant view, a chain that continues nothing need not wait for a multiple of the target."""
        limits = self._limits
        step = min(CONSTANT_VIEW_FIRST_STEP, limits.target)
        moment = (max(limits.horizon, limits.committed_end or 0) // step + 1) * step
        while limits.obstacle(moment) == Obstacle.SPENT:
            moment += step
        in_view = [station for _, station, _ in self._timeline.constant_view_at(moment)]
        return (moment, min(in_view)) if in_view and not limits.obstacle(moment) else None
