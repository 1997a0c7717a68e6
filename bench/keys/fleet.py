"""On each fleet of tests/cases/fleets, CP-SAT's score after 20 times our run time, over ours. The worst case counts.

CP-SAT has all the cores and we have one. It starts from the schedule of one spacecraft after another; neither that nor
building its model is counted. There is one round, whatever was asked for. A smaller scale takes the smaller fleets.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import click

from bench.baselines.cp_sat import FleetModel
from bench.fleet_rule import Boundary, Case, Chains
from bench.lab import Lab
from bench.rounds import Figure, check
from tgu_bridge.chain import Plan, Planner, plan_fleet
from tgu_bridge.wire.fleet_file import parse_fleet
from tgu_bridge.wire.passes import PassFields

CASES = Path(__file__).parents[2] / "tests" / "cases" / "fleets"
TIMES_OURS = 20
ROUNDING = 1e-6


def boundaries_of(chains: Mapping[str, Sequence[Plan]]) -> Chains:
    for name, plans in chains.items():
        check(f"gaps of {name}", sum(before.end != after.start for before, after in pairwise(plans)), 0)
    return {
        name: [
            *(Boundary(plan.start.timestamp(), plan.kpp_id) for plan in plans),
            Boundary(plans[-1].end.timestamp(), plans[-1].end_kpp_id),
        ]
        for name, plans in chains.items()
    }


def compare(path: Path) -> Figure:
    name, case = path.name.removesuffix(".json.gz"), Case(path)
    fleet, network = parse_fleet(path.read_bytes(), UTC, PassFields(), now=None, present=datetime.now(UTC))
    began = perf_counter()
    schedule = plan_fleet(fleet, network)
    our_seconds = perf_counter() - began
    ours = case.score(boundaries_of(schedule.chains))
    check("the score that we report", schedule.score, ours, ROUNDING)

    planner = Planner(network)
    model = FleetModel(case, boundaries_of({spacecraft.id: planner.chain(spacecraft) for spacecraft in fleet}))
    began = perf_counter()
    chains = model.best_after(TIMES_OURS * our_seconds)
    their_seconds = perf_counter() - began
    theirs = case.score(chains)
    check("scores of CP-SAT below our lower bound", theirs < schedule.bound - ROUNDING, 0)

    click.echo(
        f"{name}: {ours:.3f} in {our_seconds:.1f} s, bound {schedule.bound:.3f}; "
        f"CP-SAT {theirs:.3f} in {their_seconds:.1f} s"
    )
    return Figure(f"(a score) {name}", ours, theirs, {"ours": [our_seconds], "CP-SAT": [their_seconds]}, is_time=False)


async def measure(lab: Lab) -> Figure:
    paths = sorted(CASES.glob("*.json.gz"), key=lambda path: path.stat().st_size)
    return min(map(compare, paths[: lab.size(len(paths))]), key=lambda figure: figure.theirs / figure.ours)
