"""Says why each pass was or was not used, from the steps of the calculation itself."""

from collections import defaultdict
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from tgu_bridge.chain.calculation import Calculation
from tgu_bridge.chain.model import Pass, Rules, Situation
from tgu_bridge.chain.timeline import Point, to_moment, to_time


class Verdict(StrEnum):
    STARTS_PLAN = "starts_plan"
    ENDS_CHAIN = "ends_chain"
    PAST = "past"
    TOO_SOON = "too_soon"
    COMMITTED = "committed"
    SPENT = "spent"
    REOPENED = "reopened"
    OTHER_STATION = "other_station"
    NO_CHAIN = "no_chain"
    AFTER_CHAIN = "after_chain"
    NOT_CHOSEN = "not_chosen"


class Explanation(NamedTuple):
    window: Pass
    verdict: Verdict
    boundaries: tuple[datetime, ...]
    """The chain's boundaries that this pass carries: several under constant view, none if it is unused."""


def explain(situation: Situation, rules: Rules) -> list[Explanation]:
    """One explanation for each of the situation's passes, in their order."""
    calculation = Calculation(situation, rules)
    carried: defaultdict[Point, list[int]] = defaultdict(list)
    for boundary in sorted({point for link in calculation.links for point in link}):
        carried[_carrier(calculation, boundary)].append(boundary[0])
    stand_in_at = {opening: point[0] for point, opening in sorted(calculation.candidates.stand_ins.items())}

    explanations = []
    for window in situation.passes:
        start = (to_moment(window.start), window.station)
        moments = carried.get(start, [])
        if not moments:
            verdict = _why_unused(calculation, start, to_moment(window.end), stand_in_at)
        elif moments[0] == calculation.links[-1][1][0]:
            verdict = Verdict.ENDS_CHAIN
        else:
            verdict = Verdict.STARTS_PLAN
        explanations.append(Explanation(window, verdict, tuple(map(to_time, moments))))
    return explanations


def _carrier(calculation: Calculation, boundary: Point) -> Point:
    """The start and station of the pass that a boundary of the chain belongs to."""
    moment, station = boundary
    opening = calculation.timeline.opening_for(boundary)
    if opening is not None and not calculation.timeline.is_constant_view(boundary):
        return opening, station
    return next(start for start in calculation.timeline.passes_at(moment) if start[1] == station)


def _why_unused(calculation: Calculation, start: Point, end: int, stand_in_at: dict[int, int]) -> Verdict:
    """Judges a pass by the last opening that it offers, which is its start unless it is in constant view."""
    candidates, links = calculation.candidates, calculation.links
    moment, station = calculation.timeline.last_opening(start, end)
    moment = stand_in_at.get(moment, moment)
    if moment not in candidates.stations and (obstacle := calculation.limits.obstacle(moment)):
        return Verdict(obstacle)
    if moment not in candidates.stations:
        return Verdict.REOPENED if candidates.reopened else Verdict.COMMITTED
    if candidates.stations[moment] != station:
        return Verdict.OTHER_STATION
    if not links:
        return Verdict.NO_CHAIN
    return Verdict.AFTER_CHAIN if moment > links[-1][1][0] else Verdict.NOT_CHOSEN
