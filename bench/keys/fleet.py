"""On each fleet of tests/cases/fleets, CP-SAT's score after 20 times our run time, over ours. The worst case counts.

CP-SAT has all the cores and we have one. Building its model is not counted. A smaller scale takes the smaller fleets.
"""

from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

import click

from bench.baselines.cp_sat import FleetModel
from bench.lab import Lab
from bench.rounds import SLOW_ROUNDS, Figure, Samples, check
from tgu_bridge.chain import Network, contacts_of, plan_fleet
from tgu_bridge.chain.effects import overbooked
from tgu_bridge.wire.fleet_file import parse_fleet
from tgu_bridge.wire.passes import PassFields

CASES = Path(__file__).parents[2] / "tests" / "cases" / "fleets"
TIMES_OURS = 20


async def measure(lab: Lab) -> Figure:
    paths = sorted(CASES.glob("*.json.gz"), key=lambda path: path.stat().st_size)
    seconds: Samples = {}
    figures = []
    for path in paths[: lab.size(len(paths))]:
        case = path.name.removesuffix(".json.gz")
        fleet, network = parse_fleet(path.read_bytes(), UTC, PassFields(), now=None, present=datetime.now(UTC))
        seconds[case] = []
        for _ in range(min(lab.options.rounds, SLOW_ROUNDS)):
            began = perf_counter()
            schedule = plan_fleet(fleet, network)
            seconds[case].append(perf_counter() - began)
        check("overbooked contacts", len(overbooked(Network(network.stations, contacts_of(schedule.chains)))), 0)

        allowed = TIMES_OURS * median(seconds[case])
        theirs = FleetModel(fleet, network).score_after(allowed)
        check("scores of CP-SAT below our lower bound", theirs < schedule.bound - 1e-6, 0)
        click.echo(f"{case}: {schedule.score:.3f}, bound {schedule.bound:.3f}; CP-SAT in {allowed:.0f} s: {theirs:.3f}")
        figures.append(Figure(f"(a score) {case}", schedule.score, theirs, seconds, is_time=False))
    return min(figures, key=lambda figure: figure.theirs / figure.ours)
