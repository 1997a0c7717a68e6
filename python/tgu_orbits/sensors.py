"""Reads the sensor file: which spacecraft can image, with what, and how far aside."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from tgu_bridge.wire import files
from tgu_bridge.wire.files import blame, number, text_of
from tgu_orbits.spacecraft import read_norad_id

MAX_MEBIBYTES = 8
MAX_SENSORS = 20_000
SURVEY_TYPES = {"OPTICS": "OPTICS", "OPTICAL": "OPTICS", "RSA": "RSA", "SAR": "RSA", "RADAR": "RSA"}
COLUMNS = {
    "noradId": ("noradid", "noradcatid", "norad"),
    "surveyType": ("surveytype",),
    "swathKm": ("swathkm", "swath"),
    "maxOffNadir": ("maxoffnadir", "maxoffnadirdeg", "maxoffnadirangle"),
    "minOffNadir": ("minoffnadir", "minoffnadirdeg", "minoffnadirangle"),
    "resolution": ("resolution", "resolutionm"),
}


@dataclass(frozen=True)
class Sensor:
    """A spacecraft may have several, one for each instrument or mode."""

    norad_id: int
    survey_type: str  # OPTICS or RSA
    swath_km: float
    max_off_nadir: float
    min_off_nadir: float = 0
    resolution: float | None = None  # metres


def read_sensors(path: Path) -> list[Sensor]:
    with blame(path):
        text = files.read_text(path, MAX_MEBIBYTES)
        records = files.json_records(text) if files.is_json(text) else files.read_table(text, _is_header)
        sensors: dict[Sensor, None] = {}
        rows = [(place, files.by_column(fields, COLUMNS)) for place, fields in islice(records or (), MAX_SENSORS + 1)]
        if len(rows) > MAX_SENSORS:
            raise ValueError(f"more than the limit of {MAX_SENSORS} sensors")
        has_commas = any("," in str(value) for _, values in rows for value in values.values())
        for place, values in rows:
            with blame(place):
                _refuse_thousands(values, ".," if has_commas else ",")
                sensors[_sensor(values)] = None
        if not sensors:
            raise ValueError("no sensors found: expected the columns noradId, surveyType, swathKm and maxOffNadir")
    return list(sensors)


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and any(name in COLUMNS["noradId"] for name in names)


def _refuse_thousands(values: dict[str, Any], marks: str) -> None:
    for name in ("swathKm", "resolution"):
        if re.fullmatch(rf"[1-9]\d{{0,2}}[{marks}]\d{{3}}", written := text_of(values, name)):
            raise ValueError(f"{name} is {written}, which can be read two ways; write it as 1200 or as 1.2")


def _sensor(values: dict[str, Any]) -> Sensor:
    norad_id = read_norad_id(values, "noradId")
    if (survey_type := SURVEY_TYPES.get((written := text_of(values, "surveyType")).upper())) is None:
        raise ValueError(f"surveyType is {written!r:.40}, not OPTICS or RSA")
    widest, narrowest = number(values, "maxOffNadir", 0.5, 90), number(values, "minOffNadir", 0, 90, 0)
    if narrowest >= widest:
        raise ValueError(f"minOffNadir is {narrowest:g}, which is not below maxOffNadir, {widest:g}")
    resolution = number(values, "resolution", 0.001, 100_000) if text_of(values, "resolution") else None
    return Sensor(norad_id, survey_type, number(values, "swathKm", 0.01, 20_000), widest, narrowest, resolution)
