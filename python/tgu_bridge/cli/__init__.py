"""The `tgu` command."""

import io
import sys

import click

from tgu_bridge.cli.lazy_group import LazyGroup

COMMANDS = {
    "run": "Run a bridge pod.",
    "db": "Deploy, verify or revert the database schema.",
    "bpmn": "Deploy the issuing process to Zeebe.",
    "plan": "Show the chain of plans for a ballistics payload, a spacecraft or a fleet.",
    "status": "Show the fleet and what needs attention.",
    "report": "Sum up a shift: plans, stations, what operators did, and what is still open.",
    "doctor": "Check each dependency and say how to mend what is wrong.",
    "dead-letters": "List, show and replay Kafka messages that could not be applied.",
    "requests": "Import imaging requests from KML, a shapefile, GeoPackage, GeoJSON or CSV.",
}
EXTRAS = dict.fromkeys(["pyogrio", "pyproj", "shapely"], "import")


@click.group(cls=LazyGroup, package="tgu_bridge.cli.commands", summaries=COMMANDS, extras=EXTRAS)
@click.version_option(package_name="tgu-bridge")
def main() -> None:
    """Plan, issue and track the work of Earth-observation spacecraft."""
    # A name that the terminal cannot show must not fail a command whose work is already committed.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
