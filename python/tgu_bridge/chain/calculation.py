"""The whole rule: gather the candidates, choose among them, and make sure that the result stays put."""

from dataclasses import replace
from itertools import pairwise

from tgu_bridge.chain.candidates import Candidates, Limits, Link, to_link
from tgu_bridge.chain.choice import best_path
from tgu_bridge.chain.model import Network, Plan, Rules, Situation
from tgu_bridge.chain.timeline import MICROSECOND, Timeline, to_time


def calculate_chain(situation: Situation, rules: Rules, network: Network = Network()) -> list[Plan]:  # noqa: B008
    """The spacecraft's future plans, in order. Calculating again with them as `planned` gives the same plans."""
    while True:
        plans = [_with_contact(plan, situation, rules) for plan in Calculation(situation, rules).plans()]
        lost = next((plan for plan in plans if _is_taken(plan, network)), None)
        if lost is None:
            return plans
        situation = replace(situation, spent_starts=[*situation.spent_starts, lost.start])


def _with_contact(plan: Plan, situation: Situation, rules: Rules) -> Plan:
    ends = [end for station, _, end in situation.passes if station == plan.kpp_id and end > plan.start]
    return replace(plan, contact_start=plan.start, contact_end=min([plan.start + rules.max_contact, *ends]))


def _is_taken(plan: Plan, network: Network) -> bool:
    if plan.kpp_id not in network.stations or plan.contact_end is None:
        return False
    antennas, turnaround = network.stations[plan.kpp_id]
    return antennas <= sum(
        station == plan.kpp_id and start < plan.contact_end + turnaround and plan.start < end + turnaround
        for _, station, start, end in network.contacts
    )


class Calculation:
    """A chain, with the steps that led to it."""

    def __init__(self, situation: Situation, rules: Rules) -> None:
        self._rules = rules
        self.timeline = Timeline(situation.passes, rules)
        self.limits = Limits(situation, rules)
        stored = [to_link(plan) for plan in situation.planned]
        reopened = to_link(situation.reopened) if situation.reopened else None
        if reopened and reopened not in stored:
            stored.append(reopened)

        self.candidates = Candidates(self.timeline, self.limits, stored, reopened)
        self.links = self._choose(stored)
        # A stored boundary that the chain drops stops standing in for its pass, which can make another chain the
        # best. Settle that now rather than supersede plans at the next rebuild. Each round has fewer stand-ins.
        while stored and self.links != stored:
            stored = self.links
            candidates = Candidates(self.timeline, self.limits, stored, self.candidates.reopened)
            if candidates.stations == self.candidates.stations:
                break
            self.candidates = candidates
            self.links = self._choose(stored)

    def _choose(self, stored: list[Link]) -> list[Link]:
        stations = self.candidates.stations
        keepable = {
            (start, end) for (start, station), (end, _) in stored if stations.get(start) == station and end in stations
        }
        target, delta = self._rules.target // MICROSECOND, self._rules.delta // MICROSECOND
        path = best_path(sorted(stations), target, delta, keepable)
        links = list(pairwise((moment, stations[moment]) for moment in path))
        return [self.candidates.reopened, *links] if self.candidates.reopened else links

    def plans(self) -> list[Plan]:
        return [Plan(to_time(start), to_time(end), kpp, end_kpp) for (start, kpp), (end, end_kpp) in self.links]
