"""`tgu-orbits opportunities`."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from tgu_bridge.errors import UserError
from tgu_bridge.wire import files
from tgu_bridge.wire.text import printable
from tgu_orbits.areas import read_area
from tgu_orbits.commands import ELEMENTS_HELP, FILE, SENSORS_HELP, STALE_AFTER_DAYS
from tgu_orbits.elements import read_elements
from tgu_orbits.opportunities import Forecaster, Opportunity, Search
from tgu_orbits.sensors import read_sensors
from tgu_orbits.spacecraft import iso

DEFAULT_WINDOW = timedelta(days=7)


def read_time(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise click.BadParameter(f"{text!r:.40} is not a time like 2026-03-01 or 2026-03-01T09:30Z") from None
    if not 1957 <= time.year < 2200:
        raise click.BadParameter(f"the year {time.year} is outside 1957 to 2199")
    return time if time.tzinfo else time.replace(tzinfo=UTC)


@click.command()
@click.option("--elements", type=FILE, required=True, help=ELEMENTS_HELP)
@click.option("--sensors", type=FILE, required=True, help=SENSORS_HELP)
@click.option("--area", type=FILE, required=True, help="GeoJSON or WKT: polygons, lines or points.")
@click.option("--from", "start", callback=read_time, metavar="TIME", help="ISO 8601, UTC by default. Default: now.")
@click.option("--to", "stop", callback=read_time, metavar="TIME", help="Default: a week after --from.")
@click.option("--survey-type", type=click.Choice(["OPTICS", "RSA"], case_sensitive=False), help="Only these sensors.")
@click.option("--max-off-nadir", type=click.FloatRange(0, 90), help="Degrees, if narrower than a sensor's own.")
@click.option("--min-sun-elevation", type=click.FloatRange(-90, 90), help="Degrees, for optical sensors. Default: 0.")
@click.option("--resolution", type=click.FloatRange(0, min_open=True), help="The coarsest that will do, in metres.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def command(
    elements: Path,
    sensors: Path,
    area: Path,
    start: datetime | None,
    stop: datetime | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """List when some of an area lies within a sensor's off-nadir limits. Optical sensors need daylight."""
    start = start or datetime.now(UTC)
    shape, forecaster = read_area(area), Forecaster(read_elements(elements), read_sensors(sensors))
    with files.blame("--from and --to"):
        search = Search(shape, start, stop or start + DEFAULT_WINDOW, **limits)
    if not forecaster.fleet:
        raise UserError(f"no noradId of {sensors} is in {elements}")
    warn("have a sensor but no elements", forecaster.without_elements)
    far = [craft.norad_id for craft in forecaster.fleet if abs(craft.epoch - start) > timedelta(STALE_AFTER_DAYS)]
    warn(f"have elements over {STALE_AFTER_DAYS} days from --from, so their times will be off", far)
    until = search.stop.timestamp()
    warn("decay before --to", [craft.norad_id for craft in forecaster.fleet if not craft.survives_until(until)])

    [found] = forecaster.find([search])
    if as_json:
        click.echo(json.dumps([opportunity.as_json() for opportunity in found]))
    else:
        click.echo(table(found, {craft.norad_id: printable(craft.name) for craft in forecaster.fleet}))


def warn(trouble: str, norad_ids: list[int]) -> None:
    if norad_ids:
        more = f" and {len(norad_ids) - 10} more" if len(norad_ids) > 10 else ""
        click.echo(f"Warning: these spacecraft {trouble}: {', '.join(map(str, norad_ids[:10]))}{more}", err=True)


def table(found: list[Opportunity], names: dict[int, str]) -> str:
    if not found:
        return "No opportunity in this window."
    lines = [
        f"{iso(each.start)}  {each.end - each.start:7}  {iso(each.best)[11:]}  {each.off_nadir:8.1f}°"
        f"  {each.sun_elevation:5.1f}°  {each.reachable_percent:8.1f}%  {each.norad_id} {names[each.norad_id]}"
        for each in found
    ]
    return "\n".join([f"{'start':20}  seconds  {'best':9}  off nadir     sun  reachable  spacecraft", *lines])
