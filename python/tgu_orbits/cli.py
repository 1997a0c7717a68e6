"""The `tgu-orbits` command."""

import click

from tgu_bridge.cli.lazy_group import LazyGroup

COMMANDS: dict[str, str] = {}
EXTRAS = dict.fromkeys(["numpy", "sgp4", "shapely"], "orbits")


@click.group(cls=LazyGroup, package="tgu_orbits.commands", summaries=COMMANDS, extras=EXTRAS)
@click.version_option(package_name="tgu-bridge")
def main() -> None:
    """Predict passes and imaging opportunities from orbital elements."""
