"""`tgu-sandbox ballistics`."""

import signal
import statistics
import time
from contextlib import suppress
from pathlib import Path

import click

from tgu_orbits.commands import ELEMENTS_HELP, FILE, STALE_AFTER_DAYS, STATIONS_HELP
from tgu_orbits.elements import read_elements
from tgu_orbits.spacecraft import DAY
from tgu_orbits.stations import read_stations
from tgu_sandbox.ballistics import Ballistics
from tgu_sandbox.processes import exit_on_termination


@click.command()
@click.option("--elements", type=FILE, required=True, help=ELEMENTS_HELP)
@click.option("--stations", type=FILE, required=True, help=STATIONS_HELP)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1; a free one by default.")
def command(elements: Path, stations: Path, port: int) -> None:
    """Serve NSI and ballistics from orbital elements, until interrupted."""
    exit_on_termination()
    spacecraft, sites = read_elements(elements), read_stations(stations)
    age_days = (time.time() - statistics.median(craft.epoch.timestamp() for craft in spacecraft)) / DAY
    if age_days > STALE_AFTER_DAYS:
        click.echo(f"Warning: the elements are {age_days:.0f} days old, so today's passes will be off.", err=True)
    with suppress(KeyboardInterrupt), Ballistics(spacecraft, sites, port) as server:
        click.echo(f"export TGU_NSI_URL={server.nsi_url}\nexport TGU_BALLISTICS_URL={server.ballistics_url}")
        click.echo(f"Serving {len(spacecraft)} spacecraft over {len(sites)} stations. Ctrl-C stops.", err=True)
        while True:
            signal.pause()
