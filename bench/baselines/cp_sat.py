"""The fleet's rule as a CP-SAT model.

Each chain is one unit of flow through its passes, and each maximal set of contacts that meet at a station is one linear
constraint. That relaxes as tightly as our prices do, which intervals with a cumulative constraint would not. Plans far
outside the band are left out, and the solver is given a schedule to start from.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ortools.sat.python import cp_model

from bench.fleet_rule import DELTA, HOUR, TARGET, Boundary, Case, Chains, Sky, outside_band

PRECISION = 10**4
"""The objective's units in a squared hour."""
REACH = HOUR
"""How far outside the band a plan may be. A wider choice only slows the solver."""

Hold = tuple[float, float, cp_model.IntVar]


class FleetModel:
    def __init__(self, case: Case, start: Chains) -> None:
        self._model = cp_model.CpModel()
        self._start = start
        self._costs: list[cp_model.LinearExprT] = []
        self._holds: defaultdict[str, list[Hold]] = defaultdict(list)
        self._arrivals = {name: self._add_chain(sky, start[name]) for name, sky in case.skies.items()}
        for station, antennas in case.antennas.items():
            for together in _cliques(self._holds[station]):
                if len(together) > antennas:
                    self._model.add(sum(together) <= antennas)
        self._model.minimize(cp_model.LinearExpr.sum(self._costs))

    def best_after(self, seconds: float) -> Chains:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.max_time_in_seconds = seconds
        parameters.num_workers = max(os.cpu_count() or 2, 2)
        # One worker solves the whole relaxation at once. Presolve would rewrite the objective and keep it from that.
        parameters.cp_model_presolve = parameters.add_lp_constraints_lazily = parameters.use_sat_inprocessing = False
        parameters.linearization_level = 2
        parameters.root_lp_iterations = 100_000
        parameters.cp_model_probing_level = parameters.symmetry_level = parameters.cut_level = 0
        parameters.search_branching = parameters.PORTFOLIO_WITH_QUICK_RESTART_SEARCH
        # The others search neighbourhoods, of the kinds that find better schedules here.
        parameters.use_feasibility_pump = parameters.use_feasibility_jump = False
        parameters.ignore_subsolvers.extend(["ls", "rnd_*"])
        if solver.solve(self._model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return self._start
        return {
            name: [boundary for boundary, ways in arrivals.items() if any(map(solver.value, ways))]
            for name, arrivals in self._arrivals.items()
        }

    def _choice(self, cost: float, hinted: bool) -> cp_model.IntVar:
        chosen = self._model.new_bool_var("")
        self._model.add_hint(chosen, hinted)
        if units := round(cost * PRECISION):
            self._costs.append(units * chosen)
        return chosen

    def _add_chain(self, sky: Sky, hint: Sequence[Boundary]) -> dict[Boundary, list[cp_model.IntVar]]:
        """Returns the ways to reach each boundary: as the first one, or at the end of a plan."""
        following = dict(pairwise(hint))
        arrivals: dict[Boundary, list[cp_model.IntVar]] = {boundary: [] for boundary in sky.boundaries}
        firsts = sky.boundaries[: bisect_left(sky.times, sky.times[0] + TARGET, hi=sky.stop)]
        for first in sorted({*firsts, hint[0]}):
            arrivals[first].append(self._choice(sky.lateness(first.time), first == hint[0]))
        self._model.add_exactly_one(way for ways in arrivals.values() for way in ways)

        for start in sky.boundaries[: sky.stop]:
            leaving = []
            for end in sorted({*_ends(start, sky), following.get(start, start)} - {start}):
                leaving.append(self._choice(outside_band(end.time - start.time), following.get(start) == end))
                arrivals[end].append(leaving[-1])
            used = self._choice(0, start in following)
            self._model.add(sum(arrivals[start]) == used)
            self._model.add(sum(leaving) == used)
            self._holds[start.station].append((start.time, sky.held_until[start], used))
        return arrivals


def _ends(start: Boundary, sky: Sky) -> Iterator[Boundary]:
    """Those within reach of the band, and one more on each side."""
    low, high = (bisect_left(sky.times, start.time + TARGET + side * (DELTA + REACH)) for side in (-1, 1))
    return (end for end in sky.boundaries[max(low - 1, 0) : high + 1] if end.time > start.time)


def _cliques(holds: Sequence[Hold]) -> Iterator[list[cp_model.IntVar]]:
    """The largest sets that meet at one moment."""
    meeting: list[Hold] = []
    for hold in sorted(holds, key=lambda hold: hold[0]):
        if any(end <= hold[0] for _, end, _ in meeting):
            yield [used for _, _, used in meeting]
        meeting = [*(other for other in meeting if other[1] > hold[0]), hold]
    yield [used for _, _, used in meeting]
