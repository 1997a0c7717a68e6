"""A customer's file as named areas."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import shapely
from shapely.affinity import translate

from tgu_bridge.cli.area_files import geojson, layers, tables
from tgu_bridge.cli.area_files.model import MAX_FEATURES, Feature, read_crs
from tgu_bridge.cli.area_files.shaping import as_meant, buffered, in_lon_lat, parts_of
from tgu_bridge.wire.files import blame


@dataclass(frozen=True)
class Area:
    """A feature's polygons on WGS 84. It has none if the feature has no shape or only labels another."""

    feature: Feature
    polygons: list[shapely.Polygon]


def read_areas(
    path: Path, *, chosen_layers: Collection[str], crs: str | None, name_field: str | None, buffer_km: float | None
) -> list[Area]:
    with blame("--crs"):
        given_crs = None if crs is None else read_crs(crs)
    suffix = path.suffix.lower()
    with blame(path):
        if suffix in layers.SUFFIXES:
            features = layers.read_layers(path, chosen_layers, given_crs, name_field)
        elif suffix not in geojson.SUFFIXES + tables.SUFFIXES:
            known = ", ".join(layers.SUFFIXES + geojson.SUFFIXES + tables.SUFFIXES)
            raise ValueError(f"its name must end in one of {known}")
        elif chosen_layers:
            raise ValueError(f"a {suffix} file has no layers")
        else:
            read = geojson.read_geojson if suffix in geojson.SUFFIXES else tables.read_table
            features = read(path, given_crs, name_field)
        if len(features) > MAX_FEATURES:
            raise ValueError(f"it has more than the limit of {MAX_FEATURES:,} features")
        areas = _areas(features, buffer_km)
        if not any(area.polygons for area in areas):
            raise ValueError("it holds no shape")
    return areas


def _areas(features: list[Feature], buffer_km: float | None) -> list[Area]:
    areas, marks = [], []
    for feature in features:
        with blame(feature.label):
            parts = [in_lon_lat(part, feature.crs) for part in parts_of(feature.shape)]
        areas.append(Area(feature, [part for part in parts if isinstance(part, shapely.Polygon)]))
        marks += [(areas[-1], part) for part in parts if not isinstance(part, shapely.Polygon)]

    # A point or a line within a polygon is its label: always in the same feature, and without a buffer in any.
    owners = [area for area in areas for _ in area.polygons]
    drawn = shapely.STRtree([as_meant(polygon) for area in areas for polygon in area.polygons])
    for area, mark in marks:
        copies = [mark, translate(mark, -360), translate(mark, 360)] if owners else [mark]
        around = [owners[index] for index in drawn.query(copies, "covered_by")[1]]
        if any(owner is area or buffer_km is None for owner in around):
            continue
        with blame(area.feature.label):
            if buffer_km is None:
                raise ValueError(f"a {mark.geom_type} has no area: give it one with --buffer-km")
            area.polygons.extend(buffered(mark, 1000 * buffer_km))
    return areas
