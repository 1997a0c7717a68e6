"""Reads an area to image, as GeoJSON or WKT in degrees, into one flat shape that is cut at the antimeridian."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon
from shapely.affinity import translate

from tgu_bridge.wire import files
from tgu_bridge.wire.files import blame
from tgu_orbits.spacecraft import Floats

MAX_MEBIBYTES = 16
MAX_VERTICES = 1_000_000
MAX_TURNS = 3  # of longitude, for one ring or line
LONGITUDE_AND_LATITUDE = ("CRS84", "4326")


def read_area(path: Path) -> Geometry:
    with blame(path):
        text = files.read_text(path, MAX_MEBIBYTES)
        return parse_area(files.parse_json(text) if files.is_json(text) else text)


def parse_area(written: Any) -> Geometry:
    """From WKT or parsed GeoJSON; raises ValueError. Edges are straight in degrees, and go the short way round."""
    try:
        shapes = [_from_wkt(written)] if isinstance(written, str) else list(_from_geojson(written))
    except shapely.errors.ShapelyError as error:
        raise ValueError(f"not a GeoJSON or WKT geometry: {error!s:.200}") from None
    except RecursionError:
        raise ValueError("the GeoJSON is nested too deeply") from None
    coordinates = shapely.get_coordinates(shapes)
    if not 0 < len(coordinates) <= MAX_VERTICES:
        raise ValueError(f"the area has {len(coordinates)} vertices, and may have 1 to {MAX_VERTICES}")
    if len(outside := coordinates[~(abs(coordinates) <= [360, 90]).all(axis=1)]):
        x, y = outside[0]
        raise ValueError(f"({x:g}, {y:g}) is not a longitude and a latitude, in that order, in degrees on WGS 84")
    parts = [piece for part in _simple_parts(shapes) for piece in _flatten(part)]
    if not parts:
        raise ValueError("the area is empty")
    if len(parts) == 1:
        return parts[0]
    polygons = [part for part in parts if isinstance(part, Polygon)]
    if len(polygons) == len(parts) and (whole := shapely.MultiPolygon(polygons)).is_valid:
        return whole
    return shapely.union_all(parts)


def _from_wkt(text: str) -> Geometry:
    return shapely.from_wkt(text.strip().upper().removeprefix("SRID=4326;"))


def _from_geojson(value: Any) -> Iterator[Geometry]:
    match value:
        case {"crs": {"properties": {"name": str(name)}}} if not name.upper().endswith(LONGITUDE_AND_LATITUDE):
            raise ValueError(f"the CRS is {name!r:.60}; export the area as EPSG:4326")
        case {"features": list(items)} | {"geometries": list(items)} | list(items):
            for item in items:
                yield from _from_geojson(item)
        case {"geometry": geometry}:
            yield from _from_geojson(geometry or [])
        case _:
            yield shapely.from_geojson(json.dumps(value))


def _simple_parts(shapes: Any) -> list[Geometry]:
    parts = shapely.get_parts(shapes)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    return list(parts[~shapely.is_empty(parts)])


def _flatten(part: Geometry) -> list[Geometry]:
    longitudes = shapely.get_coordinates(part)[:, 0]
    if abs(longitudes).max() <= 180 and np.ptp(longitudes) <= 180:
        return [part] if shapely.is_valid(part) else _simple_parts(shapely.make_valid(part, method="structure"))
    if isinstance(part, Polygon):
        shell, *holes = (_cut(_enclosed(_unwrap(ring))) for ring in shapely.get_rings(part))
        return _simple_parts(shapely.difference(shell, shapely.union_all(holes)) if holes else shell)
    return _simple_parts(_cut(LineString(_unwrap(part)) if isinstance(part, LineString) else part))


def _unwrap(line: Geometry) -> Floats:
    """Lets longitude run on past 180°. A whole turn stays one along a pole, and in a box from -180 to 180."""
    points = shapely.get_coordinates(line)
    steps = np.diff(points[:, 0])
    whole = abs(steps) == 360
    along_meridian = (steps == 0) & (np.diff(points[:, 1]) != 0)
    is_band = np.roll(along_meridian, 1) & np.roll(along_meridian, -1)
    stays = (abs(steps) <= 180) | (whole & (is_band | (abs(points[1:, 1]) == 90)))
    points[1:, 0] -= 360 * np.cumsum(np.where(stays, 0, np.round(steps / 360)))
    if np.ptp(points[:, 0]) > 360 * MAX_TURNS:
        raise ValueError("an outline winds round the Earth again and again")
    return points


def _enclosed(ring: Floats) -> Geometry:
    """A ring round the Earth's axis holds the smaller cap."""
    if abs(ring[-1, 0] - ring[0, 0]) > 180:
        north = np.trapezoid(np.sin(np.radians(ring[:, 1])), ring[:, 0]) / (ring[-1, 0] - ring[0, 0]) >= 0
        pole = 90 if north else -90
        # Begin nearest the pole, so that the way to it crosses nothing.
        top = np.argmax(ring[:, 1] * pole)
        ring = np.vstack([ring[top:], ring[1 : top + 1] + ring[-1] - ring[0]])
        ring = np.vstack([ring, [ring[-1, 0], pole], [ring[0, 0], pole]])
    return shapely.make_valid(Polygon(ring), method="structure", keep_collapsed=False)


def _cut(shape: Geometry) -> Geometry:
    world = shapely.box(-180, -90, 180, 90)
    turns = range(-MAX_TURNS - 1, MAX_TURNS + 2)
    pieces = _simple_parts([shapely.intersection(translate(shape, 360 * turn), world) for turn in turns])
    return shapely.union_all([p for p in pieces if shapely.get_dimensions(p) == shapely.get_dimensions(shape)])
