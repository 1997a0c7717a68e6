"""Reads ground stations: CSV or a JSON list (id, latitude, longitude, optional mask), or named GeoJSON points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tgu_bridge.wire import files
from tgu_bridge.wire.files import Record, blame, named_fields, number, text_of

MAX_MEBIBYTES = 8
MAX_STATIONS = 1000
DEFAULT_MASK = 5.0

# In the order of a file that has no header; of each column's spellings, the first that the file has counts.
COLUMNS = {
    "id": ("id", "stationid", "kppid", "station", "name", "stationname"),
    "latitude": ("latitude", "lat", "latitudedeg", "latdeg"),
    "longitude": ("longitude", "lon", "lng", "long", "longitudedeg", "londeg"),
    "mask": ("mask", "maskdeg", "elevationmask", "elevationmaskdeg", "minelevation", "minelevationdeg", "minhorizon"),
}


@dataclass(frozen=True)
class Station:
    id: str
    latitude: float
    longitude: float
    mask: float = DEFAULT_MASK  # the lowest elevation at which it sees a spacecraft, in degrees


def read_stations(path: Path) -> list[Station]:
    stations: dict[str, Station] = {}
    with blame(path):
        text = files.read_text(path, MAX_MEBIBYTES)
        for place, fields in _json_records(text) if files.is_json(text) else _csv_records(text):
            with blame(place):
                station = _station(fields)
                if stations.setdefault(station.id, station) != station:
                    raise ValueError(f"an earlier, different station is also called {station.id!r}")
            if len(stations) > MAX_STATIONS:
                raise ValueError(f"more than the limit of {MAX_STATIONS} stations")
        if not stations:
            raise ValueError("no stations found")
    return list(stations.values())


def _station(fields: dict[str, Any]) -> Station:
    values = files.by_column(fields, COLUMNS)
    if not (station_id := text_of(values, "id")):
        raise ValueError("the station has no id or name")
    if not station_id.isprintable():
        raise ValueError(f"the id {station_id!r:.60} has an invisible character")
    return Station(
        re.sub(r"^(\d+)\.0$", r"\1", station_id),  # a data frame writes the id 7 as 7.0
        number(values, "latitude", -90, 90),
        number(values, "longitude", -180, 360),
        number(values, "mask", -5, 90, DEFAULT_MASK),
    )


def _csv_records(text: str) -> Iterator[Record]:
    table = files.read_table(text, lambda names: any(name in COLUMNS["latitude"] for name in names))
    if table is not None:
        return table
    lines = text.split("\n")
    for separator in files.SEPARATORS:
        _, first = next(files.read_rows(lines, separator), (0, []))
        if len(first) >= 3 and re.search(r"\d", first[1]):
            return files.name_cells(files.read_rows(lines, separator), list(COLUMNS))
    raise ValueError("no stations found: expected GeoJSON, or JSON or CSV with the columns id, latitude and longitude")


def _json_records(text: str) -> Iterator[Record]:
    document = files.parse_json(text)
    items = document.get("features", document.get("stations", [document])) if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise ValueError("expected a list of stations or features")
    for at, item in enumerate(items, 1):
        is_feature = isinstance(item, dict) and ("geometry" in item or "coordinates" in item)
        place = f"{'feature' if is_feature else 'object'} {at}"
        with blame(place):
            fields = _feature_fields(item) if is_feature else named_fields(item)
        yield place, fields


def _feature_fields(feature: dict[str, Any]) -> dict[str, Any]:
    match feature:
        case {"geometry": {"type": "Point", "coordinates": [longitude, latitude, *_]}}:
            fields = named_fields(feature.get("properties") or {})
            name = text_of(fields, "name") or text_of(fields, "id") or feature.get("id")
            return fields | {"id": name, "latitude": latitude, "longitude": longitude}
    raise ValueError("not a GeoJSON Feature with a Point")
