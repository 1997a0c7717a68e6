import json

import pytest

from tgu_bridge.errors import UserError
from tgu_orbits.stations import Station, read_stations


def point(coordinates, **properties):
    return {"type": "Feature", "geometry": {"type": "Point", "coordinates": coordinates}, "properties": properties}


POINTS = [point([15.39, 78.23, 458], name="007", mask=10), point([2.54, -72.01], Name="Troll\xa0Ø")]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "stations").write_bytes(text.encode())
        return read_stations(tmp_path / "stations")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,latitude,longitude,mask\n007,78.23,15.39,10\nTroll Ø,-72.01,2.54,\n",
        "007, 78.23, 15.39, 10\nTroll Ø, -72.01, 2.54",
        "007;78,23;15,39;10\nTroll Ø;-72,01;2,54",
        "\ufeffSites\r\nName;Lon (°);LAT;Min elevation\r\n007;15,39;78,23;10\r\n;;;\r\nTroll Ø;2,54;\u221272,01;\r\n",
        "lat\tlng\tstation_id\tname\tmask\n78.23°\t15.39°\t007\tSvalbard\t10\n-72.01\t2.54\tTroll Ø\n",
        "id,name,lat,lng,min_horizon\n007,Hill,78.23,15.39,10\nTroll Ø,,-72.01,2.54,\nTotal,,6.22,17.93,10\n",
        json.dumps(
            [
                {"id": "007", "lat": 78.23, "lng": 15.39, "min_horizon": 10},
                {"name": "Troll Ø", "lat": -72.01, "lon": 2.54},
            ]
        ),
        json.dumps({"type": "FeatureCollection", "features": POINTS}),
    ],
)
def test_every_form_gives_the_same_stations(read, text):
    assert read(text) == [Station("007", 78.23, 15.39, 10), Station("Troll Ø", -72.01, 2.54, 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no stations found"),
        ("id,lat,lon\n", "no stations found"),
        ("id,lat\nA,1", "line 2: longitude is missing"),
        ("id,lat,lon\n\nA,147.85,64.86", "line 3: latitude is 147.85, outside -90 to 90"),
        ("id,lat,lon\nA,78,23,15,39", "line 2: 5 values for 3 columns"),
        ("id,lat,lon\nA,78°13'N,15", "line 2: latitude .* not a decimal number"),
        ("id,lat,lon,lat\nA,1,2,3", "two columns are named lat"),
        ("A\0,1,2", "line 1: the id .* has an invisible character"),
        ("A,1,2\nA,3,4", "line 2: an earlier, different station"),
        (json.dumps(point([1, 2])), "feature 1: the station has no id or name"),
        ('{"features": [{"geometry": null}]}', "feature 1: not a GeoJSON Feature with a Point"),
        pytest.param("".join(f"S{n},1,2\n" for n in range(1001)), "limit of 1000 stations", id="many"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_a_numeric_id_is_the_same_with_a_decimal_point(read):
    assert read('[{"id": 7.0, "lat": 53, "lng": 5}]') == read("7,53,5")
