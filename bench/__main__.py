"""Runs benchmarks, prints their tables and writes their figures to build/."""

import gc
import json
import time
from contextlib import redirect_stderr
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import click
import uvloop
from rich.console import Console
from rich.table import Table

from bench.lab import Lab, Options
from bench.rounds import Figure
from tgu_bridge.errors import UserError
from tgu_bridge.logs import configure_logging
from tgu_sandbox.processes import exit_on_termination

BUILD = Path(__file__).parents[1] / "build"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Goal(NamedTuple):
    """A figure is a time or a score. A speed-up is theirs over ours; any other ratio is ours over theirs."""

    limit: float
    speed_up: bool

    def ratio(self, figure: Figure) -> float:
        return figure.theirs / figure.ours if self.speed_up else figure.ours / figure.theirs

    def met(self, ratio: float) -> bool:
        return ratio >= self.limit if self.speed_up else ratio <= self.limit

    def __str__(self) -> str:
        return f"{'≥' if self.speed_up else '≤'} {self.limit:g}"


GOALS = {
    "signals": Goal(3, speed_up=True),
    "drain": Goal(2, speed_up=True),
    "replan": Goal(3, speed_up=True),
    "decisions": Goal(5, speed_up=True),
    "routes": Goal(4, speed_up=True),
    "routes_large_area": Goal(25, speed_up=True),
    "passes": Goal(5, speed_up=True),
    "opportunities": Goal(20, speed_up=True),
    "fleet": Goal(1, speed_up=True),
    "issue_latency": Goal(3, speed_up=False),
    "growth_fleet": Goal(1.3, speed_up=False),
    "growth_history": Goal(1.3, speed_up=False),
    "growth_strips": Goal(1.5, speed_up=False),
}
EXTRAS = ("single_signals", "full_replan", "chain_quality", "interfaces", "forecasts", "catalogue", "shared_antennas")


def show(rows: list[dict[str, Any]]) -> None:
    table = Table(*rows[0], box=None)
    for row in rows:
        table.add_row(*(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row.values()))
    Console(width=160, markup=False).print(table)


def save(name: str, lab: Lab, content: dict[str, Any]) -> None:
    setting = {"hardware": lab.hardware, "rounds": lab.options.rounds, "scale": lab.options.scale}
    (BUILD / f"{name}.json").write_text(json.dumps(content | setting, indent=2) + "\n")


async def run_goals(lab: Lab, keys: list[str]) -> None:
    ratios, figures, rows = {}, {}, []
    for key in keys:
        began, goal = time.monotonic(), GOALS[key]
        measure = import_module(f"bench.keys.{key}").measure
        # As a pod does once it has started. Both sides run in this process, so both gain.
        gc.collect()
        gc.freeze()
        figure = await measure(lab)
        ratio = ratios[key] = round(goal.ratio(figure), 3)
        figures[key] = asdict(figure)
        save("bench", lab, {"ratios": ratios, "figures": figures})
        medians = ", ".join(f"{name}: {median * 1000:,.2f}" for name, median in figure.medians().items())
        click.echo(f"{key} ({time.monotonic() - began:.0f} s): {ratio}; in ms, {medians}")
        scale = 1000 if figure.is_time else 1
        times = {"key": key, "ms for": figure.work, "ours": figure.ours * scale, "theirs": figure.theirs * scale}
        rows.append(times | {"ratio": ratio, "goal": goal, "met": "yes" if goal.met(ratio) else "NO"})
    show(rows)


async def run(keys: tuple[str, ...], options: Options) -> None:
    async with Lab(options) as lab:
        if goals := [key for key in keys if key in GOALS]:
            await run_goals(lab, goals)
        for key in filter(EXTRAS.__contains__, keys):
            rows = await import_module(f"bench.extras.{key}").report(lab)
            save(f"bench-{key}", lab, {"rows": rows})
            show(rows)


@click.command(epilog=f"The default keys: {', '.join(GOALS)}. The others: {', '.join(EXTRAS)}.")
@click.argument("keys", nargs=-1, type=click.Choice([*GOALS, *EXTRAS]), metavar="[KEY]...")
@click.option("--rounds", type=click.IntRange(1, 40), default=5, show_default=True, help="After one warm-up.")
@click.option("--scale", type=click.FloatRange(0.01, 1), default=1.0, help="Shrink the work, for a quick trial.")
@click.option("--elements", type=FILE, help="For catalogue, chain_quality and shared_antennas: TLE or OMM.")
@click.option("--stations", type=FILE, help="For catalogue, chain_quality and shared_antennas: CSV or GeoJSON.")
def main(keys: tuple[str, ...], **options: Any) -> None:
    """Time tgu beside its peers on a private PostgreSQL. Run it on an idle machine."""
    exit_on_termination()
    BUILD.mkdir(exist_ok=True)
    with (BUILD / "bench.log").open("w") as log:
        # Logging is part of what a pod pays, so it stays on.
        with redirect_stderr(log):
            configure_logging("info")
        try:
            uvloop.run(run(keys or tuple(GOALS), Options(**options)))
        except UserError as error:
            raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
