"""Fleets for the pure calculation, and the fleet's rule stated plainly."""

from dataclasses import dataclass, replace
from datetime import timedelta
from random import Random

from tgu_bridge.chain import Boundary, Network, Pass, Planner, contacts_of, plan_fleet

HOUR = timedelta(hours=1)


def is_overbooked(contacts, stations):
    for name, (antennas, turnaround) in stations.items():
        held = [(contact.start, contact.end + turnaround) for contact in contacts if contact.station == name]
        if any(sum(start <= time < end for start, end in held) > antennas for time, _ in held):
            return True
    return False


def outside_band(length, rules):
    """In squared hours."""
    return max((abs(length - rules.target) - rules.delta) / HOUR, 0) ** 2


@dataclass
class Tally:
    flown: int = 0
    flown_score: float = 0
    gaps: int = 0
    superseded_soon: int = 0


class LiveFleet:
    """What the pods do as time passes, with no database: refresh, rebuild, run the fleet job, commit due plans."""

    def __init__(self, fleet, network, lookahead, *, with_fleet_job=True):
        self.now = fleet[0].situation.now
        self.stations, self.lookahead, self.with_fleet_job = network.stations, lookahead, with_fleet_job
        self.tally = Tally()
        self.chains = {spacecraft.id: [] for spacecraft in fleet}
        self.committed = {spacecraft.id: [] for spacecraft in fleet}
        self._fleet, self._random = fleet, Random(1)

    def refresh(self, drift_seconds=5):
        """Returns the share of stored plans that it supersedes."""
        fleet = [self._refreshed(spacecraft, drift_seconds) for spacecraft in self._fleet]
        fixed, stored = contacts_of(self.committed), sum(map(len, self.chains.values()))
        planner = Planner(Network(self.stations, [*fixed, *contacts_of(self.chains)]))
        lost = self._store({spacecraft.id: planner.chain(self._with_chain(spacecraft)) for spacecraft in fleet})
        if self.with_fleet_job:
            lost += self._store(plan_fleet(list(map(self._with_chain, fleet)), Network(self.stations, fixed)).chains)
        return lost / max(stored, 1)

    def advance(self, time):
        self.now += time
        for name, _, rules in self._fleet:
            chain, committed = self.chains[name], self.committed[name]
            while chain and chain[0].contact_start <= self.now + HOUR / 2:
                plan = chain.pop(0)
                gap = plan.start - committed[-1].end if committed else timedelta(0)
                self.tally.flown += 1
                self.tally.gaps += bool(gap)
                self.tally.flown_score += outside_band(plan.end - plan.start, rules) + (gap / HOUR) ** 2
                committed.append(plan)

    def _refreshed(self, spacecraft, drift_seconds):
        def drift():
            return timedelta(seconds=self._random.randint(-drift_seconds, drift_seconds))

        ahead = [p for p in spacecraft.situation.passes if p.end > self.now and p.start < self.now + self.lookahead]
        passes = [Pass(station, start + drift(), end + drift()) for station, start, end in ahead]
        situation = replace(spacecraft.situation, now=self.now, passes=[p for p in passes if p.start < p.end])
        if committed := self.committed[spacecraft.id]:
            situation = replace(situation, committed_end=Boundary(committed[-1].end, committed[-1].end_kpp_id))
        return spacecraft._replace(situation=situation)

    def _with_chain(self, spacecraft):
        return spacecraft.with_plans(self.chains[spacecraft.id])

    def _store(self, chains):
        lost = []
        for name, chain in chains.items():
            kept = {(plan.start, plan.end, plan.kpp_id) for plan in chain}
            lost += [plan for plan in self.chains[name] if (plan.start, plan.end, plan.kpp_id) not in kept]
        self.tally.superseded_soon += sum(plan.start < self.now + 12 * HOUR for plan in lost)
        self.chains = dict(chains)
        assert not is_overbooked([*contacts_of(self.committed), *contacts_of(self.chains)], self.stations)
        return len(lost)
