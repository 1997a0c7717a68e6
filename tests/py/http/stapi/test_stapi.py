"""A STAPI client against real pods. The standard's models read every reply, and every body that a link offers."""

import json
from datetime import timedelta
from uuid import uuid4

import httpx
import pytest
import shapely
import stapi_pydantic as stapi

from tgu_orbits.opportunities import Search
from tgu_sandbox.ballistics import OPPORTUNITIES, Ballistics, Fault
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation
from tgu_sandbox.pods import PodProcess

AREA = shapely.box(10, 70, 10.2, 70.1)
END = EPOCH + timedelta(days=4)
ASKED = {"datetime": f"{EPOCH.isoformat()}/{END.isoformat()}", "geometry": json.loads(shapely.to_geojson(AREA))}
SEARCH_CLASS = "https://stapi.example.com/v0.1.0/opportunities"
READER = {"Authorization": "Bearer only-for-reading"}
Order, Statuses = stapi.Order[stapi.OrderStatus], stapi.OrderStatuses[stapi.OrderStatus]
PAYLOADS = {"create-order": stapi.OrderPayload[stapi.OrderParameters], "next": stapi.OpportunityPayload}


def term(name, op, value):
    return {"op": op, "args": [{"property": name}, value]}


@pytest.fixture(scope="module")
def shared_db(new_database):
    with new_database() as db:
        yield db


@pytest.fixture(autouse=True)
def db(shared_db):
    shared_db.run("select sandbox.set_clock(%s)", EPOCH)
    return shared_db


@pytest.fixture(scope="module")
def service():
    with Ballistics(constellation(6), STATIONS) as running:
        yield running


@pytest.fixture(scope="module")
def api(shared_db, service):
    environment = {
        "TGU_DATABASE_URL": shared_db.url("tgu_bridge"),
        "TGU_OPPORTUNITIES_URL": service.ballistics_url,
        "TGU_API_TOKEN": "for-reading-and-writing",
        "TGU_API_READ_TOKEN": "only-for-reading",
    }
    writer = {"Authorization": "Bearer for-reading-and-writing"}
    with (
        PodProcess(environment, "http") as pod,
        httpx.Client(base_url=pod.url, headers=writer, timeout=60, trust_env=False) as client,
    ):
        yield client


def read(model, response):
    assert response.is_success, response.text
    return model.model_validate_json(response.content)


def link(holder, rel):
    return next((each for each in holder.links if each.rel == rel), None)


def follow(api, holder, rel, model, **body):
    target = link(holder, rel)
    if target.body:
        PAYLOADS[rel].model_validate_json(json.dumps(target.body))
    return read(model, api.request(target.method or "GET", str(target.href), json=(target.body or {}) | body or None))


def pages(api, model, response):
    yield (page := read(model, response))
    while link(page, "next"):
        yield (page := follow(api, page, "next", model))


def search(api, product="rsa", **body):
    return api.post(f"/stapi/products/{product}/opportunities", json=ASKED | body)


def found(api, **body):
    return [each for page in pages(api, stapi.OpportunityCollection, search(api, **body)) for each in page.features]


def place(api, product="optics", **body):
    return api.post(f"/stapi/products/{product}/orders", json=ASKED | body)


def image(db, route_id, time, **values):
    db.run("select sandbox.set_clock(%s)", time)
    names = "".join(f", {name} => %s" for name in values)
    query = f"select imaging.apply_route(%s, %s, %s, %s, 'OPTICS'{names})"
    db.run(query, route_id, AREA.buffer(0.1).wkt, time, time, *values.values())


def history(api, order):
    response = api.get(str(link(order, "monitor").href), params={"limit": 2})
    return [(each.status_code, each.reason_code) for page in pages(api, Statuses, response) for each in page.statuses]


def test_a_search_leads_to_an_order_that_completes(api, db):
    root = read(stapi.RootResponse, api.get("/stapi"))
    product = follow(api, root, "products", stapi.ProductsCollection).products[0]
    assert SEARCH_CLASS in product.conformsTo
    limits = {"op": "and", "args": [term("view:off_nadir", "<=", 25), term("eo:cloud_cover", "<=", 20)]}
    chance = follow(api, product, "opportunities", stapi.OpportunityCollection, **ASKED, filter=limits).features[0]

    order = follow(api, chance, "create-order", Order, order_parameters={"customer": "Acme"})
    asked = order.properties.search_parameters
    assert (asked.datetime, asked.filter) == (chance.properties.datetime, limits)
    assert shapely.geometry.shape(order.geometry).equals(AREA)
    assert api.get(f"/v1/requests/{order.id}").json()["customer"] == "Acme"

    image(db, "cloudy", asked.datetime[0], roll_angle=10, cloud_cover=80)
    assert follow(api, order, "self", Order).properties.status.status_code == "accepted"
    image(db, "clear", asked.datetime[1], roll_angle=10, cloud_cover=5)
    assert follow(api, order, "self", Order).properties.status.status_code == "completed"
    assert history(api, order)[0] == ("completed", "covered")
    assert order.id in [each.id for each in follow(api, root, "orders", stapi.OrderCollection)]


def test_statuses_follow_a_request_backwards_too(api, db):
    order = read(Order, place(api))
    image(db, "smeared", EPOCH + timedelta(minutes=1))
    db.run("select imaging.retract_route('smeared', 'by a manoeuvre')")
    assert follow(api, order, "self", Order).properties.status.status_code == "accepted"
    image(db, "late", EPOCH + timedelta(minutes=2))
    db.run("select sandbox.set_clock(%s)", END + timedelta(hours=1))
    db.run("select imaging.retract_route('late', 'of another place')")
    api.delete(f"/v1/requests/{order.id}").raise_for_status()
    assert history(api, order) == [
        ("cancelled", "deleted"),
        ("expired", "coverage_lost"),
        ("completed", "covered"),
        ("accepted", "reopened"),
        ("completed", "covered"),
        ("accepted", "window_open"),
    ]


def test_the_catalogue_keeps_to_the_standard(api):
    root = read(stapi.RootResponse, api.get("/stapi/"))
    assert api.get("/stapi/conformance").json() == {"conformsTo": root.conformsTo}
    listed = pages(api, stapi.ProductsCollection, api.get("/stapi/products?limit=1"))
    products = [product for page in listed for product in page.products]
    assert [product.id for product in products] == ["optics", "rsa"]
    for product in products:
        assert follow(api, product, "self", stapi.Product) == product
        assert api.get(str(link(product, "conformance").href)).json() == {"conformsTo": product.conformsTo}
        assert "gsd" in follow(api, product, "queryables", stapi.Queryables).properties
        assert "reference" in api.get(str(link(product, "order-parameters").href)).json()["properties"]


@pytest.mark.parametrize(
    ("product", "terms", "limits"),
    [
        ("optics", [term("view:sun_elevation", ">=", 15)], {"minSunAngle": 15}),
        (
            "rsa",
            [
                term("gsd", "<=", 3),
                term("sar:polarizations", "a_contains", ["VH", "VV"]),
                term("tgu:interferometry", "=", True),
            ],
            {"resolution": 3, "polarisation": "VH+VV", "interferometry": True},
        ),
    ],
)
def test_a_filter_becomes_limits_and_comes_back(api, product, terms, limits):
    cql2 = {"op": "and", "args": terms} if terms[1:] else terms[0]
    order = read(Order, place(api, product, filter=cql2))
    assert order.properties.search_parameters.filter == cql2
    assert api.get(f"/v1/requests/{order.id}").json()[product] == limits


def test_a_strict_bound_refuses_an_image_that_is_on_it(api, db):
    order = read(Order, place(api, filter=term("eo:cloud_cover", "<", 20)))
    image(db, "on the bound", EPOCH, cloud_cover=20)
    assert api.get(f"/v1/requests/{order.id}").json()["refusals"] == {"cloud_cover": 1}


def test_an_order_with_an_id_is_safe_to_repeat(api):
    terms = {"name": "Field", "customer": "Acme", "reference": "7", "importance": 2, "use_archive": False}
    terms |= {"coverage_required_percent": 90}
    own_id = {"id": str(uuid4())}
    first, again = (place(api, order_parameters=terms | own_id) for _ in range(2))
    assert (first.status_code, first.json()) == (201, again.json())
    assert read(Order, api.get(first.headers["Location"])).properties.order_parameters == terms
    assert place(api, order_parameters=own_id).status_code == 409


@pytest.mark.parametrize("point", [[11, 48], [180, -17, 120], [0, 90]])
def test_a_point_orders_the_ground_around_it(api, point):
    order = read(Order, place(api, geometry={"type": "Point", "coordinates": point}))
    assert api.get(f"/v1/requests/{order.id}").json()["areaKm2"] == pytest.approx(0.031, rel=0.05)


def test_pages_of_opportunities_are_what_the_service_finds(api, service):
    [expected] = service.forecaster.find([Search(AREA, EPOCH, END, "RSA", max_roll_angle=20)])
    paged = found(api, limit=2, filter=term("view:off_nadir", "<=", 20))
    assert len(expected) > 2
    assert [(each.properties.datetime[0].timestamp(), each.properties.platform) for each in paged] == [
        (each.start, str(each.norad_id)) for each in expected
    ]


def test_ground_at_the_side_of_a_swath_is_offered_within_the_filter(api, service):
    values = {"spacecraftId": 1, "sunElevation": 0, "reachablePercent": 100}
    values |= dict.fromkeys(["startTime", "bestTime", "endTime"], (EPOCH + timedelta(hours=1)).isoformat())
    service.replies[OPPORTUNITIES] = [{"opportunities": [values | {"offNadir": angle} for angle in (19.37, 21.2)]}]
    chances = found(api, filter=term("view:off_nadir", "<=", 20))
    service.replies.clear()
    assert sorted(each.properties.model_extra["view:off_nadir"] for each in chances) == [19.37, 20]


def test_pages_go_on_past_the_most_that_the_service_gives(api, service):
    starts = [EPOCH + timedelta(minutes=minute) for minute in range(-990, 10)]
    values = {"spacecraftId": 1, "offNadir": 0, "sunElevation": 0, "reachablePercent": 100}
    times = [dict.fromkeys(["startTime", "bestTime", "endTime"], start.isoformat()) for start in starts]
    service.replies[OPPORTUNITIES] = [{"opportunities": [values | each for each in times]}]
    page = read(stapi.OpportunityCollection, search(api, limit=500))
    service.replies.clear()
    assert (len(page.features), link(page, "next").body["next"]) == (9, f"{starts[-1].timestamp():.0f}_1")


@pytest.fixture
def without_leaving_a_fleet(db):
    """The other tests share the database, and a fleet would hide every spacecraft outside it."""
    yield
    db.run("truncate tgu.spacecraft_snapshot cascade")


@pytest.mark.usefixtures("without_leaving_a_fleet")
def test_only_what_can_still_be_tasked_is_offered(api, db):
    def offered():
        arctic = json.loads(shapely.to_geojson(shapely.box(-180, 70, 180, 90)))
        chances = found(api, geometry=arctic, datetime="2026-03-01T02:00:00Z/2026-03-01T12:00:00Z", limit=100)
        return {each.properties.model_extra["tgu:order_by"] for each in chances if each.properties.platform == "90003"}

    def is_offered_early_on(day):
        world = json.loads(shapely.to_geojson(shapely.box(-180, -80, 180, 90)))
        chances = found(api, geometry=world, datetime=f"{day}T00:10:00Z/{day}T00:50:00Z")
        return any(each.properties.platform == "90003" for each in chances)

    assert offered() == {None}
    assert is_offered_early_on("2026-03-01")
    db.run("select test.planned_fleet(90003)")
    craft = db.value("select spacecraft_id from tgu.spacecraft_snapshot")
    assert craft == "90003"
    assert not is_offered_early_on("2026-03-01")  # a gap before the first plan
    assert is_offered_early_on("2026-03-03")  # beyond the schedule
    assert offered() == {"2026-03-01T00:00:00Z", "2026-03-01T06:00:00Z"}
    db.run("select test.issue()")
    assert offered() == {"2026-03-01T06:00:00Z"}
    db.run("update tgu.spacecraft_snapshot set active = false")
    assert offered() == set()
    assert found(api, datetime="2026-02-01T00:00:00Z/2026-02-20T00:00:00Z") == []


def test_pages_of_large_areas_end_early(api, db):
    circle = json.loads(shapely.to_geojson(shapely.Point(10, 70).buffer(0.2, quad_segs=13_000)))
    assert len(search(api, geometry=circle).json()["features"]) == 1
    place(api).raise_for_status()
    db.run("select sandbox.set_clock(%s)", END + timedelta(days=1))
    large = place(api, geometry=circle).json()["id"]
    assert [order["id"] for order in api.get("/stapi/orders").json()["features"]] == [large]
    listed = [order.id for page in pages(api, stapi.OrderCollection, api.get("/stapi/orders")) for order in page]
    assert listed == db.column("select request_id::text from imaging.request order by created_at desc, request_id desc")


@pytest.mark.parametrize("send", [search, place])
@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"filters": {}}, "filters"),
        ({"filter": term("gsd", ">=", 1)}, "filter"),
        ({"filter": term("view:off_nadir", "<=", 95)}, "filter.view:off_nadir"),
        ({"datetime": "2026-03-01T00:00:00Z/.."}, "datetime"),
        ({"datetime": "2026-03-02T00:00:00Z/2026-03-01T00:00:00Z"}, "datetime.end"),
        ({"geometry": {"type": "Point", "coordinates": [48, 111]}}, "geometry"),
        ({"geometry": {"type": "Point", "coordinates": [True, 1]}}, "geometry"),
        ({"geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}}, "geometry"),
    ],
)
def test_a_refusal_names_its_field(api, send, body, field):
    response = send(api, **body)
    assert (response.status_code, response.json()["field"]) == (422, field)


def test_other_refusals_have_their_status(api, service):
    assert place(api, order_parameters={"costumer": "Acme"}).json()["field"] == "order_parameters.costumer"
    assert place(api, order_parameters={"importance": -1}).json()["field"] == "order_parameters.importance"
    assert place(api, "lidar").status_code == 404
    assert api.get(f"/stapi/orders/{uuid4()}/statuses").status_code == 404
    assert api.get(f"/stapi/orders?next={uuid4()}").json()["field"] == "next"
    too_long = search(api, datetime="2026-03-01T00:00:00Z/2027-03-01T00:00:00Z")
    assert (too_long.status_code, "62 days" in too_long.text) == (422, True)
    service.faults[OPPORTUNITIES] = Fault.ERROR
    failed = search(api)
    service.faults.clear()
    assert failed.status_code == 502


def test_the_read_token_may_search_but_not_order(api):
    def status(path, body, **how):
        return api.post(path, json=body, **how).status_code

    assert status("/stapi/products/rsa/opportunities", ASKED, headers=READER) == 200
    assert status("/stapi/products/rsa/orders", ASKED, headers=READER) == 403
    assert status("/stapi/products/rsa/opportunities", ASKED, auth=("anyone", "only-for-reading")) == 401
    work = {"corridor": AREA.wkt, "from": EPOCH.isoformat(), "to": END.isoformat()}
    assert status("/v1/open-work", work, headers=READER) == 200


def test_without_the_service_orders_work_and_no_search_is_offered(db):
    with (
        PodProcess({"TGU_DATABASE_URL": db.url("tgu_bridge")}, "http") as pod,
        httpx.Client(base_url=pod.url, timeout=60, trust_env=False) as api,
    ):
        product = read(stapi.Product, api.get("/stapi/products/rsa"))
        assert SEARCH_CLASS not in product.conformsTo + api.get("/stapi/products/rsa/conformance").json()["conformsTo"]
        assert link(product, "opportunities") is None
        assert search(api).status_code == 404
        assert follow(api, product, "create-order", Order, **ASKED).properties.status.status_code == "accepted"
