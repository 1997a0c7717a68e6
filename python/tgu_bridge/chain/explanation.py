"""Says why each pass was or was not used, from the steps of the calculation itself."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.calculation import Calculation, stored_uploads
from tgu_bridge.chain.model import NO_LIMITS, Contact, Network, Pass, Plan, Rules, Situation, Spacecraft, contacts_of
from tgu_bridge.chain.moments import to_moment, to_time
from tgu_bridge.chain.stretch import Step, Stretch
from tgu_bridge.chain.timeline import Point, Timeline, Upload, Window


class Verdict(StrEnum):
    STARTS_PLAN = "starts_plan"
    UPLOADS_AHEAD = "uploads_ahead"
    ENDS_CHAIN = "ends_chain"
    PAST = "past"
    TOO_SOON = "too_soon"
    COMMITTED = "committed"
    SPENT = "spent"
    REOPENED = "reopened"
    ANTENNA_TAKEN = "antenna_taken"
    OTHER_STATION = "other_station"
    NO_CHAIN = "no_chain"
    AFTER_CHAIN = "after_chain"
    NOT_CHOSEN = "not_chosen"


class Explanation(NamedTuple):
    window: Pass
    verdict: Verdict
    boundaries: tuple[datetime, ...]
    """The chain's boundaries that this pass carries: several under constant view, none if it is unused."""
    holders: tuple[Contact, ...] = ()
    """The contacts that leave it no antenna."""


def explain(situation: Situation, rules: Rules, network: Network = NO_LIMITS) -> list[Explanation]:
    """One explanation for each of the situation's passes, in their order."""
    return list(_Explainer(network).explain(situation, rules))


def explain_fleet(
    fleet: Sequence[Spacecraft], network: Network, chains: Mapping[str, Sequence[Plan]]
) -> dict[str, list[Explanation]]:
    """Explains each spacecraft's passes, with the others on their chains."""
    explainer = _Explainer(Network(network.stations, [*network.contacts, *contacts_of(chains)]))
    explanations = {}
    for name, settled, rules in (spacecraft.with_plans(chains[spacecraft.id]) for spacecraft in fleet):
        explainer.antennas.release(stored_uploads(settled))
        explanations[name] = list(explainer.explain(settled, rules, set(contacts_of({name: chains[name]}))))
        explainer.antennas.book(stored_uploads(settled))
    return explanations


class _Explainer:
    def __init__(self, network: Network) -> None:
        self.antennas = Antennas(network)
        self._longest = max((contact.end - contact.start for contact in network.contacts), default=timedelta(0))
        self._contacts: defaultdict[str, list[Contact]] = defaultdict(list)
        for contact in sorted(network.contacts, key=attrgetter("start", "spacecraft_id")):
            self._contacts[contact.station].append(contact)

    def explain(self, situation: Situation, rules: Rules, own: set[Contact] | None = None) -> Iterator[Explanation]:
        calculation = Calculation(situation, rules, self.antennas)
        self.antennas.release(step.upload for _, steps in calculation.parts for step in steps)
        used = _used_passes(calculation)
        stand_in_at = {
            opening: point[0]
            for stretch, _ in calculation.parts
            for point, opening in sorted(stretch.candidates.stand_ins.items())
        }
        for given in situation.passes:
            window = to_moment(given.start), given.station, to_moment(given.end)
            if uses := used.get(window):
                yield Explanation(given, uses[0][1], tuple(to_time(moment) for moment, _ in uses))
                continue
            # A pass is judged by the last opening that it offers, which is its start unless it is in constant view.
            moment = calculation.timeline.last_opening(window)
            moment = stand_in_at.get(moment, moment)
            stretch, steps = next(
                p for p in calculation.parts if not p[0].limits.until or moment < p[0].limits.until[0]
            )
            if lost := self._lost_contact(stretch, moment, window):
                holders = tuple(contact for contact in self._holders(lost) if contact not in (own or ()))
                yield Explanation(given, Verdict.ANTENNA_TAKEN, (), holders)
            else:
                yield Explanation(given, _why_unused(stretch, steps, (moment, given.station)), ())

    def _lost_contact(self, stretch: Stretch, moment: int, window: Window) -> Upload | None:
        """The contact on this pass that could start a plan, if only an antenna were free."""
        _, station, end = window
        first = stretch.candidates.first
        if first and window in stretch.timeline.passes_at(first[0]):
            moment = first[0]
        if moment not in stretch.candidates.stations or moment >= min(end, stretch.moments[stretch.stop]):
            return None
        upload = stretch.candidates.upload((moment, station), end)
        return None if self.antennas.is_free(upload) else upload

    def _holders(self, upload: Upload) -> list[Contact]:
        contacts, turnaround = self._contacts[upload.station], self.antennas.stations[upload.station].turnaround
        after, before = to_time(upload.start) - turnaround, to_time(upload.end) + turnaround
        low, high = (bisect_left(contacts, time, key=attrgetter("start")) for time in (after - self._longest, before))
        return [contact for contact in contacts[low:high] if contact.end > after]


def _used_passes(calculation: Calculation) -> dict[Window, list[tuple[int, Verdict]]]:
    """The boundaries that each pass carries, in order."""
    used: defaultdict[Window, list[tuple[int, Verdict]]] = defaultdict(list)
    for stretch, steps in calculation.parts:
        for start, _, (station, contact_start, _), _ in steps:
            verdict = Verdict.STARTS_PLAN if contact_start == start else Verdict.UPLOADS_AHEAD
            used[_carrier(calculation.timeline, (contact_start, station))].append((start, verdict))
        if steps and not stretch.limits.until:
            used[_carrier(calculation.timeline, steps[-1].link[1])].append((steps[-1].end, Verdict.ENDS_CHAIN))
    return used


def _carrier(timeline: Timeline, point: Point) -> Window:
    if opening := timeline.opening_for(point):
        return opening[1]
    return next(window for window in timeline.passes_at(point[0]) if window[1] == point[1])


def _why_unused(stretch: Stretch, steps: Sequence[Step], point: Point) -> Verdict:
    moment, station = point
    candidates = stretch.candidates
    if moment not in candidates.stations and (obstacle := stretch.limits.obstacle(moment)):
        return Verdict(obstacle)
    if moment not in candidates.stations:
        return Verdict.REOPENED if candidates.reopened else Verdict.COMMITTED
    if candidates.stations[moment] != station or any(step.start == moment for step in steps):
        return Verdict.OTHER_STATION
    if not steps:
        return Verdict.NO_CHAIN
    return Verdict.AFTER_CHAIN if moment > steps[-1].end else Verdict.NOT_CHOSEN
