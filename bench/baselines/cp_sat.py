"""The fleet's rule as a CP-SAT model.

Each chain is one unit of flow through its passes, and each maximal set of contacts that meet at a station is one linear
constraint. That relaxes as tightly as our prices do, which intervals with a cumulative constraint would not. Plans far
outside the band are left out, and the solver starts from the schedule of one spacecraft after another.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from math import inf

from ortools.sat.python import cp_model

from tgu_bridge.chain import Network, Pass, Plan, Planner, Rules, Spacecraft

HOUR = timedelta(hours=1)
PRECISION = 10**4
"""The objective's units in a squared hour."""
REACH = 2 * HOUR
"""How far outside the band a plan may be."""

Hold = tuple[datetime, datetime, cp_model.IntVar]


def outside_band(length: timedelta, rules: Rules) -> float:
    return max((abs(length - rules.target) - rules.delta) / HOUR, 0) ** 2


class FleetModel:
    """For spacecraft with nothing stored or committed."""

    def __init__(self, fleet: Sequence[Spacecraft], network: Network) -> None:
        self._model = cp_model.CpModel()
        self._costs: list[tuple[cp_model.IntVar, float]] = []
        self._contacts: defaultdict[str, list[Hold]] = defaultdict(list)
        planner = Planner(network)
        for spacecraft in fleet:
            self._add_chain(spacecraft, planner.chain(spacecraft))
        for name, (antennas, turnaround) in network.stations.items():
            for together in _cliques([(start, end + turnaround, used) for start, end, used in self._contacts[name]]):
                if len(together) > antennas:
                    self._model.add(sum(together) <= antennas)
        self._model.minimize(sum(round(cost * PRECISION) * chosen for chosen, cost in self._costs))

    def score_after(self, seconds: float) -> float:
        solver = cp_model.CpSolver()
        solver.parameters.max_time_in_seconds = seconds
        solver.parameters.num_workers = max(os.cpu_count() or 2, 2)
        # The relaxation is what finds good schedules, so it gets all of it at once and little else.
        solver.parameters.linearization_level = 2
        solver.parameters.add_lp_constraints_lazily = False
        solver.parameters.root_lp_iterations = 100_000
        solver.parameters.max_presolve_iterations = 1
        solver.parameters.cp_model_probing_level = solver.parameters.symmetry_level = 0
        if solver.solve(self._model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return inf
        return sum(cost for chosen, cost in self._costs if solver.value(chosen))

    def _choice(self, cost: float, hinted: bool) -> cp_model.IntVar:
        chosen = self._model.new_bool_var("")
        self._model.add_hint(chosen, hinted)
        if cost:
            self._costs.append((chosen, cost))
        return chosen

    def _add_chain(self, spacecraft: Spacecraft, hint: Sequence[Plan]) -> None:
        _, situation, rules = spacecraft
        passes = sorted((p for p in situation.passes if p.start > situation.now + rules.lead), key=lambda p: p.start)
        times = [window.start for window in passes]
        index = {(window.start, window.station): number for number, window in enumerate(passes)}
        hinted = {index[plan.start, plan.kpp_id]: index[plan.end, plan.end_kpp_id] for plan in hint}
        stop = sum(times[-1] - time >= rules.target - rules.delta for time in times)
        if not stop:
            return

        first = min(hinted, default=stop)
        arriving = defaultdict(list)
        for number in {*range(bisect_left(times, times[0] + rules.target + REACH, hi=stop)), first}:
            late = (times[number] - times[0]) / HOUR
            arriving[number].append(self._choice(rules.priority * late**2, number == first))
        self._model.add_exactly_one(starts[0] for starts in arriving.values())

        for number, window in enumerate(passes[:stop]):
            leaving = []
            for end in {*_ends(window, times, rules), *filter(None, [hinted.get(number)])}:
                cost = rules.priority * outside_band(times[end] - window.start, rules)
                leaving.append(self._choice(cost, hinted.get(number) == end))
                arriving[end].append(leaving[-1])
            used = self._choice(0, number in hinted)
            self._model.add(sum(arriving[number]) == used)
            self._model.add(sum(leaving) == used)
            self._contacts[window.station].append(
                (window.start, min(window.end, window.start + rules.max_contact), used)
            )


def _ends(window: Pass, times: Sequence[datetime], rules: Rules) -> Iterator[int]:
    """Those within reach of the band, and one more on each side."""
    aim, reach = window.start + rules.target, rules.delta + REACH
    near = range(max(bisect_left(times, aim - reach) - 1, 0), min(bisect_left(times, aim + reach) + 1, len(times)))
    return (end for end in near if times[end] > window.start)


def _cliques(holds: Sequence[Hold]) -> Iterator[list[cp_model.IntVar]]:
    """The largest sets that meet at one moment."""
    meeting: list[Hold] = []
    for hold in sorted(holds, key=lambda hold: hold[0]):
        if any(end <= hold[0] for _, end, _ in meeting):
            yield [used for _, _, used in meeting]
        meeting = [*(other for other in meeting if other[1] > hold[0]), hold]
    yield [used for _, _, used in meeting]
