"""`tgu-sandbox demo`."""

import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

from tgu_bridge.errors import UserError
from tgu_orbits.commands import ELEMENTS_HELP, FILE, STATIONS_HELP
from tgu_sandbox.demo.practice import follow_instructions, open_for_practice
from tgu_sandbox.demo.report import WIDTH, print_report
from tgu_sandbox.demo.scenario import DEFAULT_FLEET_SIZE, MAX_ANTENNAS, SPACECRAFT_PER_ANTENNA, make_scenario
from tgu_sandbox.demo.simulation import Simulation
from tgu_sandbox.demo.summary import broken_guarantees, summarise
from tgu_sandbox.demo.world import PODS, start_world
from tgu_sandbox.processes import exit_on_termination


@click.command("demo")
@click.option(
    "--spacecraft",
    "size",
    type=click.IntRange(1, 20_000),
    metavar="N",
    help=f"How many: by default {DEFAULT_FLEET_SIZE} invented ones, or all of --elements.",
)
@click.option("--days", type=click.IntRange(1, 30), default=3, metavar="N", help="Simulated days: 3 by default.")
@click.option("--elements", type=FILE, help=ELEMENTS_HELP)
@click.option("--stations", type=FILE, help=STATIONS_HELP)
@click.option(
    "--antennas",
    type=click.IntRange(0, MAX_ANTENNAS),
    metavar="N",
    help=f"Of each station: by default, one in all for every {SPACECRAFT_PER_ANTENNA} spacecraft. 0 sets no limit.",
)
@click.option("--keep", is_flag=True, help="Leave it running afterwards, to look at and practise on.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary alone, as one line of JSON.")
def command(
    size: int | None,
    days: int,
    elements: Path | None,
    stations: Path | None,
    antennas: int | None,
    keep: bool,
    as_json: bool,
) -> None:
    """Run the whole system on private services for simulated days, from the epoch of the elements.

    It fails if an attempt is started twice or an invariant is breached.
    """
    exit_on_termination()
    scenario = make_scenario(size, days, elements, stations, antennas)
    console = Console(width=WIDTH, stderr=as_json, highlight=False, markup=False)
    sites = "1 station" if len(scenario.stations) == 1 else f"{len(scenario.stations):,} stations"
    span = f"from {scenario.start:%Y-%m-%d %H:%M} to {scenario.end:%Y-%m-%d %H:%M} UTC"
    console.print(f"{len(scenario.spacecraft):,} spacecraft over {sites}, {span}", style="bold")
    console.print(f"Starting PostgreSQL, Kafka, ballistics, a stand-in Zeebe gateway and {PODS} pods, all on loopback")
    with start_world(scenario) as world:
        simulation = Simulation(world)
        simulate(simulation, console)
        summary = summarise(world)
        if as_json:
            click.echo(summary.model_dump_json())
        else:
            print_report(console, world.db, summary)
        if keep:
            with suppress(KeyboardInterrupt):
                click.echo(open_for_practice(world), err=as_json)
                follow_instructions(simulation)
        if broken := broken_guarantees(world):
            raise UserError("\n".join(["a guarantee was broken:", *broken[:20]]))


def simulate(simulation: Simulation, console: Console) -> None:
    """Shows a line for each day, and a bar too on a terminal."""
    db, scenario = simulation.world.db, simulation.world.scenario
    began, days_told = time.monotonic(), 0
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Planning", total=(scenario.end - scenario.start).total_seconds())

        def show(now: datetime) -> None:
            nonlocal days_told
            elapsed = now - scenario.start
            progress.update(task, description=f"{now:%d %b %H:%M}", completed=elapsed.total_seconds())
            if elapsed.days > days_told:
                days_told = elapsed.days
                accepted = db.value("select count(*) from tgu.planned_plan where status = 'ACCEPTED'")
                console.print(
                    f"Day {days_told} done after {time.monotonic() - began:.0f} s: {accepted:,} plans accepted"
                )

        simulation.run_scenario(show)
