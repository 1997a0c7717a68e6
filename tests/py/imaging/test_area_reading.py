"""Areas as GIS programs save them and as people type them."""

import json
import math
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


def marker(x, y):
    return {"type": "Point", "coordinates": [x, y]}


def with_property(raw_json):
    return json.dumps(feature(polygon(RING))).replace('"Point"', raw_json)


def circle(x, y, radius, vertices):
    angles = [math.tau * n / vertices for n in [*range(vertices), 0]]
    return polygon([[x + radius * math.cos(angle), y + radius * math.sin(angle)] for angle in angles])


def scribble(vertices):
    chance = random.Random(1)
    points = [[chance.random(), chance.random()] for _ in range(vertices)]
    return polygon([*points, points[0]])


def corners(west, south, east, north):
    return f"POLYGON(({west} {south},{east} {south},{east} {north},{west} {north},{west} {south}))"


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
    "two turns to the east": box(750, 751),
    "words for heights": polygon([[*point, "NaN"] for point in RING]),
    "an empty hole": polygon(RING, []),
    "an empty part": {"type": "MultiPolygon", "coordinates": [[], [RING], [[]]]},
    "QGIS's MultiSurface": "MultiSurface (((30 50, 31 50, 31 51, 30 51, 30 50)))",
    "WKT closed but for rounding": "POLYGON((30 50,31 50,31 51,30 51,30 50.00000000001))",
    "a label in WKT": f"GEOMETRYCOLLECTION(POINT(30.5 50.5), {WKT}, POINT EMPTY)",
    "a label on the next copy of the world": collection(box(390, 391), marker(390.5, 50.5)),
    "its outline once more as a line": collection(polygon(RING), {"type": "LineString", "coordinates": RING}),
    "half an emoji in a property": with_property(r'"\ud83c"'),
    "a Windows path in a property": with_property(r'"C:\users\maps"'),
    "a line break in a property": with_property('"north\r\n\tfield"'),
    "NaN in a property": with_property("NaN"),
    "a thousand overlapping features": collection(
        polygon(RING), *(circle(30.4 + n / 5000, 50.5, 0.3, 16) for n in range(1000))
    ),
}

REFUSED = {
    "a projected layer": (collection(polygon(RING), crs="urn:ogc:def:crs:EPSG::3857"), "EPSG::3857, not in WGS 84"),
    "projected EWKT": ("SRID=32637;" + WKT, "EPSG:32637, not in WGS 84"),
    "metres with no CRS": ("POLYGON((4e6 7e6,5e6 7e6,5e6 8e6,4e6 7e6))", "out of range"),
    "a marker among the features": (collection(polygon(RING), {"type": "Point", "coordinates": [1, 1]}), "'Point'"),
    "a road that leaves the area": (f"GEOMETRYCOLLECTION({WKT}, LINESTRING(30.5 50.5, 32 50.5))", "'LineString' out"),
    "a bow tie among the features": (
        collection(polygon(RING), None, polygon([[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]])),
        r'crosses itself near .*, in feature 3 \("Київ"\)\n',
    ),
    "bad numbers among the features": (collection(box(0, 1), box(None, 1)), "not rings of .*, in feature 2 "),
    "metres among the features": (collection(box(0, 1), box(4e5, 5e5)), "out of range.*, in feature 2 "),
    "a bad part": ("MULTIPOLYGON(((5 5,6 5,6 6,5 5)),((0 0,2 2,2 0,0 2,0 0)))", "crosses itself .*, in polygon 2\n"),
    "longitude and latitude swapped": (corners(23.7, 90.3, 23.9, 90.4), "out of range"),
    "Eurasia, or the Americas": (corners(-25, 35, 170, 75), r"from longitude -25 east to 170 .* from 170 east to 335 "),
    "the inhabited world, or a strip of the Pacific": (corners(-170, -55, 170, 70), r"340° wide.* \(20° wide"),
    "the Arctic, or a sliver": (corners(-179.9, 66, 179.9, 85), r"359.8° wide.* \(0.2° wide"),
    "the polar cap, or a wedge": (corners(-179, 80, 179, 90), r"358° wide.* \(2° wide"),
    "Eurasia, or the Arctic": ("POLYGON((-25 35,70 20,170 35,170 75,-25 75,-25 35))", "195° wide.* circle a pole"),
    "arcs": ("CURVEPOLYGON(CIRCULARSTRING(0 0,1 1,2 0,1 -1,0 0))", "circular arcs"),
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


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [
        ((179.99, 0, -179.99, 1), (179.99, 0, 180.01, 1)),
        ((172, 51, -130, 72), (172, 51, 230, 72)),
        ((350, 40, 10, 50), (-10, 40, 10, 50)),
        ((-179.9999999, -2, 179.9999999, 2), (-180, -2, 180, 2)),
        ((-180.125, -90.125, 180.125, 90.125), (-180, -90, 180, 90)),
        ((0, 10, 360, 20), (-180, 10, 180, 20)),
    ],
)
def test_a_box_with_one_plausible_reading_gets_it(scratch, drawn, meant):
    create(scratch, corners(*drawn))
    expected = scratch.value("select imaging.area_km2(%s::geometry)", corners(*meant))
    assert scratch.value("select area_km2 from imaging.request") == pytest.approx(expected, rel=1e-6)


def test_a_rounding_error_past_180_leaves_nothing_on_the_other_side(scratch):
    create(scratch, corners(170, 0, 180.000002, 10))
    assert scratch.value("select box2d(area)::text from imaging.request_area") == "BOX(170 0,180 10)"


@pytest.mark.parametrize("ragged", [0, 0.05])
def test_the_tiles_of_a_large_area_are_valid_and_make_it_up(scratch, ragged):
    chance, angles = random.Random(1), [math.tau * n / 4000 for n in range(4000)]
    radii = [3 + ragged * chance.random() for _ in angles]
    shell = [[r * math.cos(angle), 50 + r * math.sin(angle)] for r, angle in zip(radii, angles, strict=True)]
    create(scratch, polygon([*shell, shell[0]], *circle(0, 50, 1, 500)["coordinates"]))
    [tiles] = scratch.rows(
        """select bool_and(st_isvalid(t.shape) and st_npoints(t.shape) <= 129) as sound,
                  sum(st_area(t.shape)) / st_area(a.area) as share,
                  st_area(st_symdifference(st_union(t.shape), a.area)) as astray
           from imaging.request_area a join imaging.area_tile t using (request_id) group by a.area"""
    )
    assert tiles == (True, pytest.approx(1, abs=1e-9), pytest.approx(0, abs=1e-8))


def test_a_geometry_value_is_an_area(scratch):
    scratch.run("select test.request('a', st_makeenvelope(30, 50, 31, 51, 4326))")
    assert scratch.value("select box2d(area)::text from imaging.request_area") == "BOX(30 50,31 51)"


@pytest.mark.parametrize("form", REFUSED)
def test_anything_else_is_refused_with_the_cause(scratch, form):
    area, cause = REFUSED[form]
    with pytest.raises(psycopg.Error, match=cause) as refusal:
        create(scratch, area)
    assert (refusal.value.sqlstate, refusal.value.diag.column_name) == ("TG422", "area")
