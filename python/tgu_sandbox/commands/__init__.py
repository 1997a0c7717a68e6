"""One module per `tgu-sandbox` command, each exporting `command`."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)
ELEMENTS_HELP = "TLE, or OMM as JSON, CSV or XML."
STATIONS_HELP = "CSV (id, latitude, longitude, mask) or GeoJSON points."
