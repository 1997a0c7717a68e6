"""The `tgu-orbits` command."""

import os

import click

from tgu_bridge.cli.lazy_group import LazyGroup

# The matrices here are small, so more threads would only take cores from the pods. NumPy reads this when imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMANDS = {
    "serve": "Serve NSI, ballistics and opportunities.",
    "opportunities": "List when an area can be imaged.",
}
EXTRAS = dict.fromkeys(["sgp4", "shapely"], "orbits")


@click.group(cls=LazyGroup, package="tgu_orbits.commands", summaries=COMMANDS, extras=EXTRAS)
@click.version_option(package_name="tgu-bridge")
def main() -> None:
    """Predict passes and imaging opportunities from orbital elements."""
