"""`tgu` and `tgu-orbits`, each from the start of its process to its end."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Mapping
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import areas, fleet
from bench.extras.interfaces.calls import CORRIDOR, ENDS, Call
from bench.lab import Db, Lab
from bench.orbit_service import write_orbit_files
from tgu_orbits.passes import PassPredictor
from tgu_orbits.stations import Station
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.pods import clean_environment

IMPORTED_AREAS = 2000
IMAGING_SPACECRAFT = 500
IMPORT = f"tgu requests import --dry-run --survey-type OPTICS --from {EPOCH.isoformat()} --to {ENDS}"
SEARCH = f"tgu-orbits opportunities --elements elements --sensors sensors --from {EPOCH.isoformat()} --area"
AS_THEY_ARE = (
    "tgu --help",
    "tgu status",
    "tgu doctor",
    "tgu report",
    "tgu report --json",
    "tgu report --since 2d",
    "tgu dead-letters list",
    "tgu dead-letters list --limit 10000",
    "tgu plan --spacecraft 1",
    "tgu-orbits --help",
)


def write_files(lab: Lab, folder: Path) -> dict[str, str]:
    """Gives the commands that read them, by name."""
    stations = [Station(f"S{number}", -75 + number * 4.4, number * 137.5 % 360 - 180) for number in range(36)]
    passes = PassPredictor(stations).table(constellation(1)[0], EPOCH, EPOCH + timedelta(days=30))
    (folder / "passes").write_bytes(fleet.payload(passes, [station.id for station in stations]))

    shapes = areas.small_areas(lab.size(IMPORTED_AREAS))
    features = [{"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__} for shape in shapes]
    (folder / "one.geojson").write_text(json.dumps(features[0]))
    (folder / "many.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    (folder / "corridor").write_text(CORRIDOR)

    write_orbit_files(folder, imaging := lab.size(IMAGING_SPACECRAFT), EPOCH)
    return {
        f"tgu plan, {len(passes):,} passes: 30 days, 36 stations": f"tgu plan passes --now {EPOCH.isoformat()}",
        "tgu requests import, one area": f"{IMPORT} one.geojson",
        f"tgu requests import, {len(shapes):,} areas as one": f"{IMPORT} many.geojson",
        f"tgu requests import --each, {len(shapes):,} areas": f"{IMPORT} many.geojson --each",
        f"tgu-orbits opportunities, {imaging} spacecraft, a town": f"{SEARCH} one.geojson",
        f"tgu-orbits opportunities, {imaging} spacecraft, a continent": f"{SEARCH} corridor",
    }


async def run(line: str, folder: str, environment: Mapping[str, str]) -> str:
    program, *arguments = line.split()
    process = await asyncio.create_subprocess_exec(
        Path(sys.executable).with_name(program),
        *arguments,
        cwd=folder,
        env=clean_environment() | dict(environment),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    lines = (await process.communicate())[0].decode().splitlines()
    return f"FAILED: {lines[-1]}" if process.returncode else f"{len(lines):,} lines"


async def command_calls(lab: Lab, db: Db, environment: Mapping[str, str]) -> AsyncIterator[Call]:
    as_operator = {**environment, "TGU_DATABASE_URL": db.url("tgu_operator")}
    with TemporaryDirectory() as folder:
        for name, line in ({line: line for line in AS_THEY_ARE} | write_files(lab, Path(folder))).items():
            yield name, partial(run, line, folder, environment if line == "tgu doctor" else as_operator)
