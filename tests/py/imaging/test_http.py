"""The /v1 routes of one pod."""

import json
from uuid import uuid4

import httpx
import pytest

from tgu_sandbox.pods import PodProcess

SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]]}
ORDER = {
    "geometry": SQUARE,
    "beginDateTime": "2030-03-01T00:00:00Z",
    "endDateTime": "2030-03-02T00:00:00Z",
    "surveyType": "OPTICS",
}


@pytest.fixture(scope="module")
def client(shared_db):
    environment = {"TGU_DATABASE_URL": shared_db.url("tgu_bridge"), "TGU_WIRE_TIMEZONE": "Europe/Moscow"}
    with PodProcess(environment, "http") as pod, httpx.Client(base_url=f"{pod.url}/v1", trust_env=False) as client:
        yield client


@pytest.fixture
def api(client, shared_db):
    shared_db.run("truncate imaging.request, imaging.route, imaging.request_cell, imaging.area_tile cascade")
    return client


def order(api, **changes):
    response = api.post("/requests", json=ORDER | changes)
    assert response.status_code == 201, response.text
    return response.json()


def walk(api, path, member="items", **query):
    """Every item of a list, two to a page."""
    page = api.get(path, params=query | {"limit": 2}).raise_for_status().json()
    assert page[member] or "after" not in query, "the last page promised another"
    return page[member] + (walk(api, path, member, **query | {"after": page["next"]}) if page["next"] else [])


def test_a_request_reads_back_as_it_was_sent(api):
    sent = {
        "id": str(uuid4()),
        "name": "'; drop table x; -- <b>Київ</b>",
        "surveyType": "RSA",
        "customer": "Ministry of Maps",
        "reference": "PO-7",
        "useArchive": True,
        "importance": 2.5,
        "coverageRequiredPercent": 90,
        "maxRollAngle": 30,
        "rsa": {"resolution": 3, "polarisation": "VH+VV", "interferometry": True},
    }
    created = order(api, **sent)
    assert created.items() >= (ORDER | sent | {"geometry": created["geometry"], "status": "ACTIVE"}).items()
    assert created["geometry"] == {"type": "MultiPolygon", "coordinates": [SQUARE["coordinates"]]}
    assert api.get(f"/requests/{sent['id']}").json() == created == order(api, **sent)

    conflict = api.post("/requests", json=ORDER | sent | {"importance": 3})
    assert (conflict.status_code, conflict.json()["field"]) == (409, "id")


def test_a_saved_layer_and_a_local_time_are_understood(api):
    layer = {"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": SQUARE}]}
    created = order(api, geometry="\ufeff" + json.dumps(layer), beginDateTime="2030-03-01 03:00", surveyType="optics")
    assert (created["beginDateTime"], created["areaKm2"]) == ("2030-03-01T00:00:00Z", order(api)["areaKm2"])


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"geometry": "POLYGON((0 0,2 2,2 0,0 2,0 0))"}, "geometry", "geometry crosses itself"),
        ({"geometry": SQUARE | {"crs": {"properties": {"name": "EPSG:3857"}}}}, "geometry", "EPSG:3857"),
        ({"geometry": 7}, "geometry", "WKT text or a GeoJSON object"),
        ({"endDateTime": "2030-02-01T00:00:00Z"}, "endDateTime", "after the window begins"),
        ({"beginDateTime": "01/03/2030"}, "beginDateTime", "ISO 8601"),
        ({"coverageRequiredPercent": 101}, "coverageRequiredPercent", "to 100, not 101"),
        ({"optics": {"maxCloudCover": -1}}, "optics.maxCloudCover", "0 to 100"),
        ({"surveyType": "RSA", "rsa": {"resolution": 0}}, "rsa.resolution", "not 0"),
        ({"rsa": {"polarisation": "VV"}}, "rsa", "does not apply to an OPTICS request"),
        ({"maxCloudCover": 20}, "maxCloudCover", "nearest known one is optics.maxCloudCover"),
        ({"optics": {"maxClouds": 20}}, "optics.maxClouds", "nearest known one is optics.maxCloudCover"),
        ({"polarization": "VV"}, "polarization", "nearest known one is rsa.polarization"),
        ({"surveyType": "SAR", "rsa": {"polarisation": "VV", "polarization": "HH"}}, "rsa.polarisation", "differ"),
    ],
)
def test_bad_input_is_a_problem_that_names_the_field(api, change, field, cause):
    response = api.post("/requests", json=ORDER | change)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert cause in response.json()["detail"]


def test_the_api_shows_why_an_order_is_not_done(api, shared_db):
    path = f"/requests/{order(api, optics={'maxCloudCover': 20, 'minSunAngle': 10})['id']}"
    route = "select imaging.apply_route(%s, test.strip(%s, %s), core.now(), core.now(), cloud_cover => %s)"
    for arguments in [("clear", 0, 1, 5), ("cloudy", 1, 2, 90), ("again", 0, 1, 5), ("raw", 0, 1.5, None)]:
        shared_db.run(route, *arguments)

    request = api.get(path).json()
    assert (request["awaitingPercent"], request["refusals"]) == (25, {"cloud_cover": 1})
    assert {x for x, _ in request["remainingGeometry"]["coordinates"][0][0]} == {1, 2}
    assert [(m["outcome"], m["refusedFor"], round(m["gainedPercent"])) for m in walk(api, f"{path}/matches")] == [
        ("CREDITED", [], 50),
        ("REFUSED", ["cloud_cover"], 0),
        ("NOTHING_NEW", [], 0),
        ("AWAITING_VALUES", [], 0),
    ]
    assert walk(api, f"{path}/matches")[1]["failedLimits"] == {"cloud_cover": {"value": 90, "limit": 20}}


def test_sar_and_a_list_of_polarizations_are_understood(api):
    created = order(api, surveyType="sar", rsa={"polarization": ["vv", "VH"]})
    assert (created["surveyType"], created["rsa"]["polarisation"]) == ("RSA", "VH+VV")
    assert [request["id"] for request in walk(api, "/requests", surveyType="SAR")] == [created["id"]]


def test_a_limit_is_changed_and_removed_and_the_history_says_so(api, shared_db):
    path = f"/requests/{order(api, optics={'maxCloudCover': 20, 'minSunAngle': 5})['id']}"
    shared_db.run("select imaging.apply_route('r', test.strip(0, 1), core.now(), core.now(), cloud_cover => 50)")
    assert api.patch(path, json={"optics": {"maxCloudCover": 30}}).json()["coveragePercent"] == 0
    assert api.patch(path, json={"optics": None}).status_code == 422

    changed = api.patch(path, json={"optics": {"maxCloudCover": None}, "coverageRequiredPercent": 50}).json()
    assert (changed["status"], changed["optics"]) == ("COMPLETED", {"minSunAngle": 5})
    assert [(row["status"], row["sequence"], row["cause"]) for row in walk(api, f"{path}/history")] == [
        ("ACTIVE", None, "created"),
        ("COMPLETED", 1, "changed: max_cloud_cover removed, coverage_required_percent 50"),
    ]


def test_a_map_without_a_limit_holds_every_row(api, shared_db):
    shared_db.run("select test.request(n::text, test.box(0, 0, 1, 1)) from generate_series(1, 1001) n")
    whole = api.get("/requests/map")
    assert whole.headers["content-type"] == "application/geo+json"
    assert len({feature["id"] for feature in whole.json()["features"]}) == len(whole.json()["features"]) == 1001
    assert whole.json()["next"] is None
    assert api.get("/requests/map", params={"name": "none such"}).json()["features"] == []


def test_open_work_is_what_remains_within_a_corridor(api):
    request = order(api, optics={"maxCloudCover": 20})
    query = {"corridor": "POLYGON((1 -5,4 -5,4 5,1 5,1 -5))", "from": "2030-03-01T12:00Z", "to": "2030-03-01T13:00Z"}
    [feature] = api.get("/open-work", params=query).json()["features"]
    assert (feature["id"], feature["properties"]["optics"]) == (request["id"], {"maxCloudCover": 20})
    assert feature["properties"]["corridorKm2"] == pytest.approx(request["areaKm2"] / 2)
    assert api.post("/open-work", json=query).json()["features"] == [feature]
    assert api.post("/open-work", json=query | {"surveyType": "SAR"}).json()["features"] == []
    assert api.get("/open-work", params=query | {"corridor": "a strip"}).json()["field"] == "corridor"


def test_a_request_is_changed_and_deleted(api):
    path = f"/requests/{order(api)['id']}"
    changed = api.patch(path, json={"importance": 7}).json()
    assert (changed["importance"], changed["endDateTime"]) == (7, ORDER["endDateTime"])
    assert api.patch(path, json={"endDateTime": "2020-01-01T00:00Z"}).json()["field"] == "endDateTime"
    assert api.patch(path, json={}).status_code == 422
    for field in ("coverageRequiredPercent", "importance", "endDateTime", "useArchive"):
        refusal = api.patch(path, json={field: None, "name": "another"})
        assert (refusal.status_code, refusal.json()["field"]) == (422, field)
    assert api.patch(path, json={"geometry": SQUARE}).json()["field"] == "geometry"

    assert [api.delete(path).status_code for _ in range(2)] == [204, 204]
    assert api.get(path).json()["status"] == "DELETED"
    assert api.patch(path, json={"importance": 1}).status_code == 409
    assert {api.get(f"/requests/{uuid4()}{part}").status_code for part in ("", "/cells", "/matches", "/history")} == {
        404
    }


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, {"Field 100%", "radar", "Fiji", "next year"}),
        ({"status": ["deleted", "ACCEPTED"]}, {"gone", "next year"}),
        ({"surveyType": "RSA"}, {"radar"}),
        ({"name": "FI"}, {"Field 100%", "Fiji"}),
        ({"customer": "Acme"}, {"radar", "Field 100%"}),
        ({"customer": "Acme", "reference": "7"}, {"radar"}),
        ({"name": "%"}, {"Field 100%"}),
        ({"from": "2030-06-01T00:00Z"}, {"next year"}),
        ({"to": "2030-06-01T00:00Z", "bbox": "1,1,5,5"}, {"Field 100%", "radar"}),
        ({"bbox": "179.5,-20,-170,0"}, {"Fiji"}),
    ],
)
def test_the_list_and_the_map_are_filtered_and_paged(api, query, names):
    order(api, name="Field 100%", customer="Acme")
    order(api, name="radar", surveyType="RSA", customer="Acme", reference="7")
    order(api, name="Fiji", geometry="POLYGON((-179 -18,-178 -18,-178 -17,-179 -18))")
    order(api, name="next year", beginDateTime="2031-01-01T00:00Z", endDateTime="9999-12-31T00:00Z")
    api.delete(f"/requests/{order(api, name='gone')['id']}")

    listed = walk(api, "/requests", **query)
    assert sorted(request["name"] for request in listed) == sorted(names)
    assert [feature["properties"] for feature in walk(api, "/requests/map", "features", **query)] == listed


@pytest.mark.parametrize("query", [{"bbox": "1,2,3"}, {"bbox": "a,b,c,d"}, {"bbox": "0,9,1,1"}, {"after": uuid4()}])
def test_a_bad_filter_is_named(api, query):
    response = api.get("/requests", params=query)
    assert (response.status_code, response.json()["field"]) == (422, *query)


def test_the_grid_is_read_resized_and_rebuilt(api):
    request = order(api, geometry="POLYGON((179 0,-178.5 0,-178.5 1,179 1,179 0))", importance=4)
    shares = [(cell["id"], round(cell["coveragePercent"])) for cell in walk(api, f"/requests/{request['id']}/cells")]
    assert shares == [("90-0", 100), ("90-1", 50), ("90-359", 100)]
    assert [round(cell["importance"]) for cell in walk(api, "/cells")] == [4, 2, 4]
    assert [cell["id"] for cell in walk(api, "/cells", minImportance=3)] == ["90-0", "90-359"]
    assert [cell["id"] for cell in walk(api, "/cells", bbox="170,0,-179.5,5")] == ["90-0", "90-359"]

    assert api.put("/grid/settings", json={"cellSizeDegrees": 0}).json()["field"] == "cellSizeDegrees"
    assert api.put("/grid/settings", json={"cellSizeDegrees": 10}).json()["builtCellSizeDegrees"] == 1
    assert api.post("/grid/rebuild").json()["builtCellSizeDegrees"] == 10
    cells = walk(api, "/cells/priority-map", "features")
    assert [cell["properties"]["bbox"] for cell in cells] == [[-180, 0, -170, 10], [170, 0, 180, 10]]
