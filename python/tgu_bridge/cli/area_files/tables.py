"""A CSV file of points, or of shapes as WKT."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import shapely
from pyproj import CRS

from tgu_bridge.cli.area_files.model import MAX_FEATURES, MAX_MEBIBYTES, WGS84, Feature, naming_field
from tgu_bridge.wire import files
from tgu_bridge.wire.text import shown

SUFFIXES = (".csv", ".tsv", ".txt")
COLUMNS = {
    "longitude": ("longitude", "lon", "lng", "long", "longitudedeg", "londeg", "долгота"),
    "latitude": ("latitude", "lat", "latitudedeg", "latdeg", "широта"),
    "x": ("x", "easting"),
    "y": ("y", "northing"),
    "wkt": ("wkt", "geometry", "geom", "wktgeom"),
}


def read_table(path: Path, crs: CRS | None, name_field: str | None) -> list[Feature]:
    header: list[str] = []

    def is_header(names: list[str]) -> bool:
        header[:] = names
        return _layout(names, crs) is not None

    rows = files.read_table(files.read_text(path, MAX_MEBIBYTES), is_header)
    if rows is None:
        expected = ", or ".join(" and ".join(layout) for layout in _layouts(crs))
        raise ValueError(f"no line names the columns: expected {expected}")
    layout = _layout(header, crs)
    if layout == ("x", "y") and crs is None:
        raise ValueError("the columns x and y have no CRS: give --crs, such as EPSG:4326 if x is the longitude")

    naming = naming_field(header, name_field)
    features = []
    for place, fields in islice(rows, MAX_FEATURES + 1):
        with files.blame(place):
            shape = _shape(files.by_column(fields, COLUMNS), layout, crs or WGS84)
        features.append(Feature(place, files.text_of(fields, naming) or None if naming else None, shape, crs or WGS84))
    return features


def _layouts(crs: CRS | None) -> list[tuple[str, ...]]:
    return [("wkt",), ("x", "y")] if crs and crs.is_projected else [("wkt",), ("longitude", "latitude"), ("x", "y")]


def _layout(names: list[str], crs: CRS | None) -> tuple[str, ...] | None:
    return next((layout for layout in _layouts(crs) if all({*COLUMNS[column]} & {*names} for column in layout)), None)


def _shape(values: Mapping[str, Any], layout: tuple[str, ...] | None, crs: CRS) -> shapely.Geometry:
    if layout == ("longitude", "latitude"):
        return shapely.Point(files.number(values, "longitude", -360, 360), files.number(values, "latitude", -90, 90))
    if layout == ("x", "y"):
        return shapely.Point(_coordinate(values, "x", crs), _coordinate(values, "y", crs))
    try:
        return shapely.from_wkt(files.text_of(values, "wkt"))
    except (shapely.errors.GEOSException, NotImplementedError) as error:
        raise ValueError(f"{shown(values['wkt'] or '')} cannot be read as WKT: {error}") from None


def _coordinate(values: Mapping[str, Any], axis: str, crs: CRS) -> float:
    if not crs.is_geographic and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text := files.text_of(values, axis)):
        raise ValueError(f"{axis} is {text}, whose comma may mark thousands or decimals: write it without one")
    return files.number(values, axis, -1e9, 1e9)
