"""The whole rule: gather the candidates, choose among them, and make sure that the result stays put."""

from itertools import pairwise

from tgu_bridge.chain.candidates import Candidates, Limits, Link, to_link
from tgu_bridge.chain.choice import best_path
from tgu_bridge.chain.model import Plan, Rules, Situation
from tgu_bridge.chain.timeline import MICROSECOND, Timeline, to_time


def calculate_chain(situation: Situation, rules: Rules) -> list[Plan]:
    """The spacecraft's future plans, in order. Calculating again with them as `planned` gives the same plans."""
    return Calculation(situation, rules).plans()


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
