"""`tgu requests import` on files as customers send them."""

import json
import math
import subprocess
import sys
import zipfile

import numpy as np
import pyogrio.raw
import pytest
import shapely
from pyproj import Transformer

WINDOW = ["--survey-type", "optics", "--from", "2040-03-01T00:00Z", "--to", "2040-04-01T00:00Z"]
FIELDS = {"Поле 1": shapely.box(10, 50, 11, 51), "South": shapely.box(10, 48, 11, 49)}
FIELDS_KM2 = [7892.2, 8217.7]
BOW_TIE = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])


def write(path, shapes=FIELDS, crs="EPSG:4326", **options):
    geometry = shapely.to_wkb(list(shapes.values()))
    names = np.array(list(shapes), dtype=object)
    kind = "Polygon" if path.suffix == ".shp" else "Unknown"
    pyogrio.raw.write(str(path), geometry, [names], ["name"], crs=crs, geometry_type=kind, **options)
    return path


def projected(shapes, crs):
    transformer = Transformer.from_crs("EPSG:4326", crs, always_xy=True)
    return {
        name: shapely.transform(shape.segmentize(0.02), transformer.transform, interleaved=False)
        for name, shape in shapes.items()
    }


def text_file(path, text):
    path.write_text(text)
    return path


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def kml(body):
    return f'<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def kml_polygon(shape):
    points = " ".join(f"{x},{y},0" for x, y in shape.exterior.coords)
    ring = f"<LinearRing><coordinates>{points}</coordinates></LinearRing>"
    return f"<Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon>"


PIN = "<Point><coordinates>10.5,50.5</coordinates></Point>"
DRAWING = kml(
    f"<Folder><name>a</name><Placemark><name>Поле 1</name><MultiGeometry>{PIN}{kml_polygon(FIELDS['Поле 1'])}"
    f"</MultiGeometry></Placemark><Placemark><name>Barn</name>{PIN}</Placemark></Folder>"
    f"<Folder><name>b</name><Placemark><name>South</name>{kml_polygon(FIELDS['South'])}</Placemark></Folder>"
    "<GroundOverlay><Icon><href>map.png</href></Icon><LatLonBox><north>9</north><south>0</south><east>9</east>"
    "<west>0</west></LatLonBox></GroundOverlay>"
)


def zipped_shapefile(folder):
    write(folder / "a.shp", projected(FIELDS, "EPSG:3857"), "EPSG:3857")
    members = {f"order/{part.name}": part.read_bytes() for part in folder.glob("a.*")}
    return zipped(folder / "order.zip", members | {"__MACOSX/order/._a.shp": b"junk"})


def urgent_shapefile(folder):
    write(folder / "a.shp")
    for part in list(folder.glob("a.*")):
        part.rename(part.with_stem("urgent!"))
    return folder / "urgent!.shp"


def from_postgis(folder):
    """st_asgeojson states the CRS in each geometry."""
    crs = {"crs": {"type": "name", "properties": {"name": "EPSG:4230"}}}
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": shapely.geometry.mapping(shape) | crs}
        for name, shape in projected(FIELDS, "EPSG:4230").items()
    ]
    return text_file(folder / "a.geojson", json.dumps({"type": "FeatureCollection", "features": features}))


FORMS = {
    "GeoJSON": lambda folder: write(folder / "a.geojson"),
    "GeoJSON in UTM": lambda folder: write(folder / "a.geojson", projected(FIELDS, "EPSG:32632"), "EPSG:32632"),
    "GeoJSON with a datum in each geometry": from_postgis,
    "GeoJSON with null heights": lambda at: text_file(
        at / "a.json", write(at / "a.geojson").read_text().replace(".0 ]", ".0, null ]")
    ),
    "KML with folders, labels and an overlay": lambda folder: text_file(folder / "a.kml", DRAWING),
    "KMZ": lambda folder: zipped(folder / "a.KMZ", {"doc.kml": DRAWING}),
    "a shapefile in UTM": lambda folder: write(folder / "a.shp", projected(FIELDS, "EPSG:32632"), "EPSG:32632"),
    "a zipped folder in Web Mercator": zipped_shapefile,
    "a name with an exclamation mark": urgent_shapefile,
    "a GeoPackage with northing first": lambda at: write(at / "a.gpkg", projected(FIELDS, "EPSG:3035"), "EPSG:3035"),
    "a GeoPackage on another datum": lambda at: write(at / "a.gpkg", projected(FIELDS, "EPSG:4230"), "EPSG:4230"),
    "a CSV of WKT": lambda at: text_file(
        at / "a.csv", "WKT,name\n" + "".join(f'"{s}",{n}\n' for n, s in FIELDS.items())
    ),
}


@pytest.fixture
def imported(tgu):
    def run(file, *options):
        result = tgu("requests", "import", file, *WINDOW, "--json", *options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_requests(imported, tmp_path, form):
    requests = imported(FORMS[form](tmp_path), "--each")

    assert [request["name"] for request in requests] == list(FIELDS)
    assert [request["areaKm2"] for request in requests] == pytest.approx(FIELDS_KM2, rel=1e-4)
    assert requests[0]["bbox"] == pytest.approx([10, 50, 11, 51], abs=1e-4)


def test_a_file_is_one_request_on_the_terms_given(imported, db, tmp_path):
    terms = {"customer": "ACME", "reference": "PO-7", "importance": 3, "coverage_required_percent": 90}
    terms |= {"resolution": 2, "max_roll_angle": 25, "min_sun_angle": 15, "max_cloud_cover": 20}
    options = [f"--{name.replace('_', '-')}={value}" for name, value in terms.items()]

    [request] = imported(write(tmp_path / "farm.gpkg"), *options, "--use-archive")

    stored = db.value("select to_jsonb(r) from imaging.request r")
    expected = terms | {"request_id": request["id"], "name": "farm", "use_archive": True, "survey_type": "OPTICS"}
    assert {name: stored[name] for name in expected} == expected
    assert stored["area_km2"] == pytest.approx(sum(FIELDS_KM2), rel=1e-4)


def test_radar_limits_are_passed_on(imported, db, tmp_path):
    imported(write(tmp_path / "a.gpkg"), "--survey-type", "SAR", "--polarization", "vv+vh", "--interferometry")
    assert db.rows("select polarisation, interferometry from imaging.request") == [(["VH", "VV"], True)]


def test_a_dry_run_shows_size_and_place_and_creates_nothing(tgu, db, tmp_path):
    file = write(tmp_path / "a.gpkg", {"Fiji\x1b[2J": shapely.box(177, -19, 182, -16)})

    result = tgu("requests", "import", file, *WINDOW, "--each", "--dry-run")

    assert result.stdout.splitlines() == [
        "Status          km²  Latitudes             Longitudes              Name",
        "-" * 78,
        r"ACCEPTED  176,284.1  19.000°S to 16.000°S  177.000°E to 178.000°W  Fiji\x1b[2J",
        "A dry run: 1 request would be imported.",
    ]
    assert db.value("select count(*) from imaging.request") == 0


@pytest.mark.parametrize("options", [[], ["--each"]])
def test_one_bad_feature_is_named_and_stops_all(tgu, db, tmp_path, options):
    good = {str(n): shapely.box(n / 10, 0, n / 10 + 0.05, 0.05) for n in range(250)}

    result = tgu("requests", "import", write(tmp_path / "a.gpkg", good | {"Knot": BOW_TIE}), *WINDOW, *options)

    assert result.exit_code == 1
    assert "crosses itself near longitude 1.00000, latitude 1.00000, in feature 251 (" in result.stderr
    assert "Knot" in result.stderr
    assert db.value("select count(*) from imaging.request") == 0


def test_a_repeat_with_the_same_id_orders_nothing_twice(imported, db, tmp_path):
    arguments = write(tmp_path / "a.gpkg"), "--each", "--id", "0b0c9f0e-5d0a-4b53-9d57-0d6c1c1f3c11"
    assert imported(*arguments) == imported(*arguments)
    assert db.value("select count(*) from imaging.request") == 2


def test_points_become_true_circles_anywhere(imported, tmp_path):
    table = "Sites\n\nName;Lat;Lon\nQuito;-0,2;-78,5\nTaveuni;-16,8;179,99\nPole;-90;0\nBeside it;89,95;40\n;;\n"

    requests = imported(text_file(tmp_path / "a.csv", table), "--each", "--buffer-km", 10, "--name", "Site")

    assert [request["name"] for request in requests] == ["Site Quito", "Site Taveuni", "Site Pole", "Site Beside it"]
    assert [request["areaKm2"] for request in requests] == pytest.approx([math.pi * 100] * 4, rel=5e-3)
    assert requests[0]["bbox"] == pytest.approx([-78.59, -0.29, -78.41, -0.11], abs=1e-3)


def test_a_long_line_becomes_a_corridor_of_even_width(imported, tmp_path):
    lines = {
        "meridian": shapely.LineString([(180, 40), (180, 80)]),
        "equator": shapely.LineString([(175, 0), (-175, 0)]),
    }

    requests = imported(write(tmp_path / "a.gpkg", lines), "--each", "--buffer-km", 2)

    expected = [4 * km + math.pi * 4 for km in (4455.61, 1113.19)]
    assert [request["areaKm2"] for request in requests] == pytest.approx(expected, rel=1e-3)


def test_a_square_on_a_polar_map_keeps_its_edges_and_its_pole(imported, tmp_path):
    square = {"cap": shapely.box(-4e5, -5e5, 6e5, 5e5)}
    [request] = imported(write(tmp_path / "a.gpkg", square, "EPSG:6932"))  # an equal-area map
    assert (request["areaKm2"], request["bbox"][1]) == (pytest.approx(1e6, rel=1e-4), -90)


def two_layers(folder):
    write(folder / "a.gpkg", {"x": BOW_TIE}, layer="draft")
    return write(folder / "a.gpkg", layer="final")


def without(suffix):
    def make(folder):
        write(folder / "a.shp", projected(FIELDS, "EPSG:32632"), "EPSG:32632").with_suffix(suffix).unlink()
        return folder / "a.shp"

    return make


def test_options_supply_what_the_file_leaves_open(imported, tmp_path):
    points = text_file(tmp_path / "a.csv", "name,plot,easting,northing\nx,A-7,500000,0\n")

    [point] = imported(points, "--crs", "EPSG:32632", "--buffer-km", 1, "--each", "--name-field", "Plot")
    [layer] = imported(two_layers(tmp_path), "--layer", "final")
    [shapefile] = imported(without(".prj")(tmp_path), "--crs", "32632")

    assert (point["name"], point["bbox"][0]) == ("A-7", pytest.approx(8.991, abs=1e-3))
    assert [layer["areaKm2"], shapefile["areaKm2"]] == pytest.approx([sum(FIELDS_KM2)] * 2, rel=1e-4)


def csv(text):
    return lambda folder: text_file(folder / "a.csv", text)


def geojson(*rings):
    features = [{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}} for ring in rings]
    return lambda at: text_file(at / "a.geojson", json.dumps({"type": "FeatureCollection", "features": features}))


def cut_off_shapefile(folder):
    file = write(folder / "a.shp")
    file.write_bytes(file.read_bytes()[:-40])
    return file


TRIANGLE = [[0, 0], [1, 0], [1, 1], [0, 0]]
REFUSED = {
    "points with no buffer": (csv("name,lat,lon\nWell,1,2\n"), "line 2 ('Well'): a Point has no area"),
    "a row with no longitude": (csv("name,lat,lon\nWell,1,\n"), "line 2: longitude is missing"),
    "swapped columns": (csv("lat,lon\n120,30\n"), "line 2: latitude is 120, outside"),
    "x and y with no CRS": (csv("x,y\n1,2\n"), "give --crs"),
    "no coordinates": (csv("name,town\na,b\n"), "no line names the columns"),
    "no rows": (csv("lat,lon\n"), "holds no shape"),
    "several layers": (two_layers, "choose among 'draft', 'final' with --layer"),
    "a shapefile without its .prj": (without(".prj"), "names no CRS"),
    "a shapefile without its .shx": (without(".shx"), "a.shx"),
    "metres in GeoJSON": (geojson([[4e6, 7e6], [5e6, 7e6], [5e6, 8e6], [4e6, 7e6]]), "give the right CRS with --crs"),
    "a null coordinate": (geojson(TRIANGLE, [[5, 5], [6, None], [6, 6], [5, 5]]), "feature 2: [6, None] is not a pair"),
    "a flag for a coordinate": (geojson([[5, 5], [6, True], [6, 6], [5, 5]]), "[6, True] is not a pair"),
    "a ring of two points": (geojson(TRIANGLE, [[5, 5], [6, 6]]), "feature 2: "),
    "a misspelt type": (lambda at: text_file(at / "a.json", '{"type": "Polygone"}'), "'Polygone' is not a type"),
    "a cut-off shapefile": (cut_off_shapefile, "cannot be read"),
    "a word among KML's coordinates": (
        lambda at: text_file(at / "a.kml", DRAWING.replace("11.0,49.0", "11.0,N49")),
        "'11.0,N49,0'",
    ),
    "decimal commas in KMZ": (
        lambda at: zipped(at / "a.kmz", {"doc.kml": DRAWING.replace("11.0,49.0", "11,5,49,5")}),
        "line 1: '11,5,49,5,0' is not longitude,latitude",
    ),
    "a spreadsheet": (lambda at: text_file(at / "a.xlsx", ""), "its name must end in one of .kml, "),
    "a cut-off KML": (lambda folder: text_file(folder / "a.kml", DRAWING[:300]), "cannot be read"),
    "an archive of something else": (lambda folder: zipped(folder / "a.zip", {"a.pdf": ""}), "holds no file"),
}


def test_a_file_that_is_in_doubt_is_refused_with_the_cause(tgu, db, tmp_path_factory):
    for form, (make, cause) in REFUSED.items():
        result = tgu("requests", "import", make(tmp_path_factory.mktemp("file")), *WINDOW)
        assert (form, result.exit_code, cause in result.stderr) == (form, 1, True), result.output
    assert db.value("select count(*) from imaging.request") == 0


def test_a_file_cannot_have_another_one_read(tmp_path):
    """In a process of its own, because this one loaded GDAL before the command could restrict it."""
    source = f"<SrcDataSource>{write(tmp_path / 'other.gpkg')}</SrcDataSource>"
    file = text_file(
        tmp_path / "a.kml", f'<OGRVRTDataSource><OGRVRTLayer name="other">{source}</OGRVRTLayer></OGRVRTDataSource>'
    )

    result = subprocess.run(
        [sys.executable, "-m", "tgu_bridge", "requests", "import", file, *WINDOW], capture_output=True, text=True
    )

    assert "a.kml: cannot be read" in result.stderr


def test_a_label_is_told_from_a_site_across_the_antimeridian(imported, tgu, tmp_path):
    islands = shapely.Polygon([(179, -18), (-179, -18), (-179, -16), (179, -16)])

    def drawing(longitude):
        return write(tmp_path / f"{longitude}.geojson", {"Fiji": islands, "pin": shapely.Point(longitude, -17)})

    assert [request["name"] for request in imported(drawing(-179.5), "--each")] == ["Fiji"]
    assert "a Point has no area" in tgu("requests", "import", drawing(30), *WINDOW).output
