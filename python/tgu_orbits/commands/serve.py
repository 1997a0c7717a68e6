"""`tgu-orbits serve`."""

import asyncio
import os
import signal
import socket
from contextlib import suppress
from pathlib import Path

import click
import structlog
from aiohttp import web

from tgu_bridge.errors import UserError
from tgu_bridge.logs import configure_logging
from tgu_bridge.settings import Environment, LogSettings, Token, is_loopback, load
from tgu_orbits.catalogue import Catalogue, element_source
from tgu_orbits.commands import ELEMENTS_HELP, FILE, SENSORS_HELP, STALE_AFTER_DAYS, STATIONS_HELP
from tgu_orbits.server import NSI_PATH, Service

STOP_GRACE_SECONDS = 10

log = structlog.get_logger()


class OrbitsSettings(Environment):
    orbits_token: Token | None = None


@click.command()
@click.option("--elements", required=True, metavar="FILE|URL", help=ELEMENTS_HELP)
@click.option("--stations", type=FILE, required=True, help=STATIONS_HELP)
@click.option("--sensors", type=FILE, help=SENSORS_HELP)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other than loopback needs TGU_ORBITS_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8090, show_default=True, help="0 takes a free one.")
@click.option(
    "--fetch-minutes",
    type=click.FloatRange(0.01),
    default=120,
    show_default=True,
    help="The time between two downloads of a URL. A file is read whenever it changes.",
)
@click.option(
    "--stale-days",
    type=click.FloatRange(0, min_open=True),
    default=STALE_AFTER_DAYS,
    show_default=True,
    help="Older elements are reported, and still used.",
)
def command(
    elements: str, stations: Path, sensors: Path | None, host: str, port: int, fetch_minutes: float, stale_days: float
) -> None:
    """Serve NSI, ballistics and opportunities, and print the variables that point a pod at them."""
    configure_logging(load(LogSettings).log_level)
    token = load(OrbitsSettings).orbits_token
    if token is None and not is_loopback(host):
        raise UserError(f"--host {host} is not loopback, so TGU_ORBITS_TOKEN must be set")
    catalogue = Catalogue(element_source(elements, 60 * fetch_minutes), stations, sensors, stale_days)
    asyncio.run(serve(Service(catalogue, token.get_secret_value() if token else None), host, port))


async def serve(service: Service, host: str, port: int) -> None:
    await service.catalogue.load()
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise UserError(f"cannot listen on {host}:{port}: {cause}") from None
    runner = web.AppRunner(
        service.application(), access_log=None, handler_cancellation=True, shutdown_timeout=STOP_GRACE_SECONDS
    )
    await runner.setup()
    await web.SockSite(runner, listener, backlog=1024).start()
    watching = asyncio.create_task(service.catalogue.keep_fresh())
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, watching.cancel)

    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    log.info("started", url=url)
    click.echo(f"export TGU_NSI_URL={url}{NSI_PATH}\nexport TGU_BALLISTICS_URL={url}")
    if service.catalogue.sensors:
        click.echo(f"export TGU_OPPORTUNITIES_URL={url}")
    try:
        with suppress(asyncio.CancelledError):
            await watching
    finally:
        await runner.cleanup()
