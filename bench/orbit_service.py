"""A real `tgu-orbits serve` for the built-in constellation."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sgp4.exporter import export_tle

from tgu_sandbox.constellation import MAX_OFF_NADIR, constellation
from tgu_sandbox.pods import clean_environment

TGU_ORBITS = Path(sys.executable).with_name("tgu-orbits")


def write_orbit_files(folder: Path, spacecraft: int, epoch: datetime) -> None:
    """`elements`, `stations` and `sensors`. The NORAD ids count from 1, as those of bench.add_fleet do."""
    fleet = constellation(spacecraft, epoch)
    for number, craft in enumerate(fleet, 1):
        craft.orbit.satnum_str = f"{number:05}"
    files = {
        "elements": [line for craft in fleet for line in export_tle(craft.orbit)],
        "stations": ["A,78,15"],
        "sensors": ["noradId,surveyType,swathKm,maxOffNadir"]
        + [f"{craft.orbit.satnum},{craft.survey_type},20,{MAX_OFF_NADIR}" for craft in fleet],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines))


@contextmanager
def orbit_service(spacecraft: int, epoch: datetime) -> Iterator[str]:
    """Gives its URL."""
    files = ("elements", "stations", "sensors")
    with TemporaryDirectory() as folder:
        write_orbit_files(Path(folder), spacecraft, epoch)
        command = [TGU_ORBITS, "serve", "--port=0", *(f"--{name}={name}" for name in files)]
        environment = clean_environment() | {"TGU_LOG_LEVEL": "error"}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield [process.stdout.readline() for _ in files][-1].strip().partition("=")[2]
            finally:
                process.terminate()
