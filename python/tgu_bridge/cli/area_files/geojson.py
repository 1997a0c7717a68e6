"""A GeoJSON file. GDAL would drop a feature with a null coordinate or a misspelt type without a word."""

import json
from pathlib import Path
from typing import Any

import shapely
from pyproj import CRS

from tgu_bridge.cli.area_files.model import MAX_MEBIBYTES, WGS84, Feature, as_name, naming_field, read_crs
from tgu_bridge.wire.files import blame, read_text
from tgu_bridge.wire.text import shown

SUFFIXES = (".geojson", ".json")
DEPTHS = {"point": 0, "multipoint": 1, "linestring": 1, "multilinestring": 2, "polygon": 2, "multipolygon": 3}


def read_geojson(path: Path, crs: CRS | None, name_field: str | None) -> list[Feature]:
    try:
        document = json.loads(read_text(path, MAX_MEBIBYTES), strict=False)
        return _features(document, crs, name_field)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def _features(document: Any, crs: CRS | None, name_field: str | None) -> list[Feature]:
    members = _list(document.get("features")) if _type(document) == "featurecollection" else [document]
    of_file = crs or _stated_crs(document) or WGS84
    records = [_fields(member) for member in members]
    naming = naming_field({field: None for record in records for field in record}, name_field)
    features = []
    for number, (member, record) in enumerate(zip(members, records, strict=True), 1):
        with blame(place := f"feature {number}"):
            name, shape = as_name(record.get(naming)) if naming else None, _shape(member)
            features.append(Feature(place, name, shape, crs or _stated_crs(member) or of_file))
    return features


def _stated_crs(member: Any) -> CRS | None:
    """A feature's may stand in its geometry, where PostGIS writes it."""
    match member:
        case {"geometry": {"crs": stated} as geometry} if stated is not None:
            return _stated_crs(geometry)
        case {"crs": {"properties": {"name": name} | {"code": name}}} | {"crs": name} if name is not None:
            return read_crs(str(name))
    return None


def _fields(member: Any) -> dict[str, Any]:
    if not isinstance(member, dict):
        return {}
    properties = member.get("properties")
    return ({"id": member["id"]} if "id" in member else {}) | (properties if isinstance(properties, dict) else {})


def _shape(member: Any) -> shapely.Geometry | None:
    if member is None:
        return None
    kind = _type(member)
    if kind == "feature":
        return _shape(member.get("geometry"))
    if kind == "geometrycollection":
        return shapely.geometrycollections([_shape(each) for each in _list(member.get("geometries"))] or [None])
    if kind not in DEPTHS:
        raise ValueError(f"{shown(member['type'])} is not a type of GeoJSON")
    if member.get("coordinates") in ([], [[]], [[[]]]):
        return None
    try:
        return shapely.geometry.shape({"type": kind, "coordinates": _flat(member.get("coordinates"), DEPTHS[kind])})
    except (shapely.errors.ShapelyError, IndexError, OverflowError) as error:
        raise ValueError(f"its {member['type']} cannot be read: {error}") from None


def _flat(coordinates: Any, depth: int) -> list[Any]:
    """Without heights, which may be null."""
    if depth:
        return [_flat(each, depth - 1) for each in _list(coordinates)]
    match coordinates:
        case [bool(), *_] | [_, bool(), *_]:
            pass
        case [int() | float() as x, int() | float() as y, *_] if abs(x) < 1e12 and abs(y) < 1e12:
            return [x, y]
    raise ValueError(f"{shown(coordinates)} is not a pair of coordinates")


def _type(member: Any) -> str:
    if not isinstance(member, dict) or not isinstance(member.get("type"), str):
        raise ValueError(f"{shown(member)} is not GeoJSON: it has no type")
    return str(member["type"]).lower()


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"expected a list, not {shown(value)}")
    return value
