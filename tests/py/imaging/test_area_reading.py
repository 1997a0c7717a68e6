"""Areas as GIS programs save them and as people type them."""

import json
import random

import psycopg
import pytest

RING = [[30, 50], [31, 50], [31, 51], [30, 51], [30, 50]]
WKT = "POLYGON((30 50,31 50,31 51,30 51,30 50))"


def polygon(*rings, **members):
    return {"type": "Polygon", "coordinates": list(rings), **members}


def feature(geometry):
    return {"type": "Feature", "properties": {"name": "Київ", "type": "Point"}, "geometry": geometry}


def collection(*geometries, crs=None):
    named = crs and {"type": "name", "properties": {"name": crs}}
    return {"type": "FeatureCollection", "crs": named, "features": [feature(each) for each in geometries]}


def box(west, east):
    return polygon([[west, 50], [east, 50], [east, 51], [west, 51], [west, 50]])


def scribble(vertices):
    chance = random.Random(1)
    points = [[chance.random(), chance.random()] for _ in range(vertices)]
    return polygon([*points, points[0]])


SAME_SQUARE = {
    "lower case over several lines": "\r\n polygon ((30 50, 31 50,\r\n\t31 51, 30 51, 30 50))\r\n",
    "WKT with a BOM": "\ufeff" + WKT,
    "EWKT": "srid=4326; " + WKT,
    "QGIS's WKT with heights": "MultiPolygonZ (((30 50 9, 31 50 9, 31 51 9, 30 51 9, 30 50 0)))",
    "a WKT collection": f"GEOMETRYCOLLECTION({WKT})",
    "GeoJSON with a BOM": "\ufeff" + json.dumps(polygon(RING), indent=2),
    "a lower-case type": polygon(RING, type="polygon"),
    "heights": polygon([[*point, 120.5] for point in RING]),
    "clockwise": polygon(RING[::-1]),
    "a feature": feature(polygon(RING)),
    "QGIS's layer": collection(polygon(RING), crs="urn:ogc:def:crs:OGC:1.3:CRS84"),
    "an EPSG name": collection(polygon(RING), crs="urn:ogc:def:crs:EPSG::4326"),
    "overlapping features and an empty row": collection(box(30, 30.7), None, box(30.3, 31)),
    "a GeoJSON collection": {"type": "GeometryCollection", "geometries": [box(30, 30.5), box(30.5, 31)]},
    "a turn to the west": box(-330, -329),
}

REFUSED = {
    "a projected layer": (collection(polygon(RING), crs="urn:ogc:def:crs:EPSG::3857"), "EPSG::3857, not in WGS 84"),
    "projected EWKT": ("SRID=32637;" + WKT, "EPSG:32637, not in WGS 84"),
    "metres with no CRS": ("POLYGON((4e6 7e6,5e6 7e6,5e6 8e6,4e6 7e6))", "out of range"),
    "a marker among the features": (collection(polygon(RING), {"type": "Point", "coordinates": [1, 1]}), "'Point'"),
    "an empty layer": (collection(), "no area"),
    "an empty polygon": ("POLYGON EMPTY", "no area"),
    "no text": ("", "neither WKT nor"),
    "KML": ("<kml></kml>", "neither WKT nor"),
    "cut-off JSON": (json.dumps(polygon(RING))[:-5], "cannot be read"),
    "cut-off WKT": (WKT[:-5], "cannot be read"),
    "decimal commas": ("POLYGON((30,5 50,5, 31,5 50,5, 31,5 51,5, 30,5 50,5))", "cannot be read"),
    "unclosed WKT": ("POLYGON((30 50,31 50,31 51,30 51))", "not closed"),
    "two points": (polygon([[0, 0], [1, 1], [0, 0]]), "fewer than four points"),
    "one point four times": (polygon([[0, 0]] * 4), "no area"),
    "there and back across the seam": (polygon([[170, 0], [170, 0], [-170, 5], [170, 0]]), "no area"),
    "NaN": ("POLYGON((30 50,31 NaN,31 51,30 50))", "out of range"),
    "a null coordinate": (polygon([[30, 50], [31, None], [31, 51], [30, 50]]), "not rings of"),
    "quoted coordinates": (polygon([[str(x), str(y)] for x, y in RING]), "not rings of"),
    "a missing level": (polygon(*RING), "not rings of"),
    "no coordinates": ({"type": "Polygon"}, "not rings of"),
    "an empty shell": (polygon([], RING), "not rings of"),
    "twice around the pole": (polygon([[x, 80 + n] for n, x in enumerate([0, 120, -120] * 2)] + [[0, 80]]), "winds"),
    "most of the Earth, across the seam": (
        "POLYGON((10 -80,170 -80,-30 -80,-30 80,170 80,10 80,10 -80))",
        "over half the Earth",
    ),
    "vertices in no order": (scribble(20_000), "crosses itself"),
    "too many vertices": ("POLYGON((" + "0 0," * 200_000 + "0 0))", "limit is 200000"),
    "too many bytes": (WKT + " " * 2**24, "limit is 16777216"),
    "deep JSON": ('{"a":' * 100_000, "cannot be read"),
    "deep WKT": ("GEOMETRYCOLLECTION(" * 100_000, "cannot be read"),
    "deep features": (feature(feature(feature(feature(feature(polygon(RING)))))), "four deep"),
}


def create(database, area):
    database.run("select test.request('a', %s)", area if isinstance(area, str) else json.dumps(area))


@pytest.mark.parametrize("form", SAME_SQUARE)
def test_every_spelling_gives_the_same_area(scratch, form):
    create(scratch, SAME_SQUARE[form])
    assert scratch.value("select st_equals(area, st_geomfromtext(%s, 4326)) from imaging.request_area", WKT)


def test_a_geometry_value_is_an_area(scratch):
    scratch.run("select test.request('a', st_makeenvelope(30, 50, 31, 51, 4326))")
    assert scratch.value("select box2d(area)::text from imaging.request_area") == "BOX(30 50,31 51)"


@pytest.mark.parametrize("form", REFUSED)
def test_anything_else_is_refused_with_the_cause(scratch, form):
    area, cause = REFUSED[form]
    with pytest.raises(psycopg.Error, match=cause) as refusal:
        create(scratch, area)
    assert (refusal.value.sqlstate, refusal.value.diag.column_name) == ("TG422", "area")
