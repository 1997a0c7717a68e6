"""One module per `tgu-orbits` command, each exporting `command`."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)
ELEMENTS_HELP = "TLE, or OMM as JSON, CSV, XML or KVN."
STATIONS_HELP = "CSV or JSON (id, latitude, longitude, mask), or GeoJSON points."
SENSORS_HELP = "CSV: noradId, surveyType, swathKm, maxOffNadir, and optionally minOffNadir and resolution."
STALE_AFTER_DAYS = 7
