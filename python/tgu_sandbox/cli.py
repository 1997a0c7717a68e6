"""The `tgu-sandbox` command."""

import click

from tgu_bridge.cli.lazy_group import LazyGroup

COMMANDS = {
    "demo": "Run the whole system for simulated days.",
    "db": "Run a private PostgreSQL with the schema.",
    "ballistics": "Serve NSI and ballistics from orbital elements.",
}
EXTRAS = dict.fromkeys(["sgp4", "shapely"], "sandbox")


@click.group(cls=LazyGroup, package="tgu_sandbox.commands", summaries=COMMANDS, extras=EXTRAS)
@click.version_option(package_name="tgu-bridge")
def main() -> None:
    """Run tgu against private services on loopback."""
