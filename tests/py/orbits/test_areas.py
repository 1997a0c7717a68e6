import json

import pytest
import shapely

from tgu_bridge.errors import UserError
from tgu_orbits.areas import read_area

BOX = shapely.box(10, 40, 12, 41)
GEOMETRY = json.loads(shapely.to_geojson(BOX))
ACROSS = shapely.union(shapely.box(170, 0, 180, 5), shapely.box(-180, 0, -170, 5))
CAP = shapely.box(-180, -90, 180, -70)
BAND = shapely.box(-180, 0, 180, 10)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "area").write_text(content if isinstance(content, str) else json.dumps(content))
        return read_area(tmp_path / "area")

    return read


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        (GEOMETRY, BOX),
        ({"features": [{"geometry": GEOMETRY}, {"geometry": None}, {"geometry": GEOMETRY}]}, BOX),
        (f"\ufeffsrid=4326;{BOX.wkt.lower()}\r\n", BOX),
        ("POLYGON Z((10 40 9, 12 40 9, 12 41 9, 10 41 9, 10 40 9))", BOX),
        ("POLYGON((170 0, -170 0, -170 5, 170 5, 170 0))", ACROSS),
        ("POLYGON((170 0, 190 0, 190 5, 170 5, 170 0))", ACROSS),
        ("POLYGON((170 0, 180 0, -180 0, -170 0, -170 5, -180 5, 180 5, 170 5, 170 0))", ACROSS),
        (ACROSS.wkt, ACROSS),
        ("POLYGON((0 -70, 120 -70, -120 -70, 0 -70))", CAP),
        ("POLYGON((-180 -70, -60 -70, 60 -70, 180 -70, -180 -70))", CAP),
        (CAP.wkt, CAP),
        (BAND.wkt, BAND),
        ("POLYGON((-180 0, 0 0, 180 0, 180 10, -180 10, -180 0))", BAND),
        ("POINT(190 5)", shapely.Point(-170, 5)),
        ("LINESTRING(179 0, -179 0)", shapely.MultiLineString([[(179, 0), (180, 0)], [(-180, 0), (-179, 0)]])),
    ],
)
def test_every_form_gives_its_ground(read, content, shape):
    assert read(content).equals(shape)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a GeoJSON or WKT geometry"),
        ({"features": []}, "has 0 vertices"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1]]]}, "closed"),
        ("POINT(48 135)", r"\(48, 135\) is not a longitude and a latitude"),
        (GEOMETRY | {"crs": {"properties": {"name": "EPSG:3857"}}}, "the CRS is 'EPSG:3857'"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)
