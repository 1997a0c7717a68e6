"""A real pod, between an HTTP client and Kafka."""

import json

import httpx
import pytest

from tgu_sandbox.processes import wait_until

ORDER = {
    "geometry": "POLYGON((0 0,2 0,2 2,0 2,0 0))",
    "beginDateTime": "2030-03-01T00:00:00Z",
    "endDateTime": "2030-03-02T00:00:00Z",
    "surveyType": "OPTICS",
}


def passport(route_id, west, east, **more):
    ring = [[west, -1], [east, -1], [east, 3], [west, 3], [west, -1]]
    times = {"beginDateTime": [2030, 3, 1, 11, 0], "endDateTime": "2030-03-01 11:01:00"}
    return {"routeId": route_id, "geometry": {"type": "Polygon", "coordinates": [ring]}, **times, **more}


@pytest.fixture
def api(system):
    system.db.run("select test.start_imaging()")
    with httpx.Client(base_url=system.pod(only="http,routes,outbox").url, trust_env=False) as client:
        yield client


def order(api):
    return api.post("/v1/requests", json=ORDER).raise_for_status().json()["id"]


def everything_sent(system, topic):
    wait_until(lambda: system.read(topic), f"a message on {topic}")
    system.db.wait_for("select not exists (select from core.outbox)")
    return system.read(topic)


def test_passports_complete_an_order_with_one_event(system, api):
    request_id = order(api)
    west, east = passport(1, 0, 1.5, spacecraftId=40069), passport("east", 1, 2)
    system.send("routes", west, west, {"type": "RoutePassport", "data": east}, east, passport("surplus", 0, 2))
    system.db.wait_for("select count(*) = 3 from imaging.route")

    [message] = everything_sent(system, "status")
    assert message.key().decode() == request_id
    assert json.loads(message.value()) == {
        "eventId": system.db.value("select completed_event_id::text from imaging.request"),
        "requestId": request_id,
        "sequence": 1,
        "status": "COMPLETED",
        "occurredAt": "2030-03-01T12:00:00Z",
        "coveragePercent": 100,
    }
    matches = api.get(f"/v1/requests/{request_id}/matches").json()["items"]
    assert [(match["routeId"], round(match["gainedPercent"])) for match in matches] == [("1", 75), ("east", 25)]


def test_an_order_with_no_route_expires_at_a_tick(system, api):
    request_id = order(api)
    system.travel(days=1)
    system.db.run("call ops.tick()")

    [event] = [json.loads(message.value()) for message in everything_sent(system, "status")]
    assert (event["requestId"], event["status"], event["coveragePercent"]) == (request_id, "EXPIRED", 0)


def test_a_radar_route_earns_an_optical_order_nothing(system, api):
    request_id = order(api)
    system.send("routes", passport("radar", 0, 2, polarisation="VV"))
    system.db.wait_for("select match_count from imaging.request")

    request = api.get(f"/v1/requests/{request_id}").json()
    assert (request["status"], request["coveragePercent"], request["refusals"]) == ("ACTIVE", 0, {"survey_type": 1})


def test_bad_passports_become_dead_letters_and_the_others_count(system, api):
    order(api)
    bad = [
        b"\xff not JSON",
        passport("line", 0, 2, geometry="LINESTRING(0 0,1 1)"),
        passport("NUL", 0, 2, geometry={"type": "\0\ud800"}),
        passport("undated", 0, 2, endDateTime=None),
        passport("west", 0, 2),
    ]
    system.send("routes", passport("west", 0, 1), *bad, passport("middle", 1, 1.5))
    system.db.wait_for("select count(*) = 5 from core.dead_letter")
    system.db.wait_for("select covered_percent = 75 from imaging.progress")

    letters = everything_sent(system, "routes-dlq")
    assert sorted(letter.value() for letter in letters) == sorted([bad[0], *(json.dumps(p).encode() for p in bad[1:])])
    assert system.db.column("select error_class from core.dead_letter order by kafka_offset") == [
        *("MALFORMED", "INVALID", "INVALID", "MALFORMED", "CONFLICT")
    ]


def test_a_locked_request_holds_up_only_its_own_passports(system, api):
    locked = order(api)
    system.db.run("select test.request('free', test.box(10, 0, 12, 2))")
    left_open = system.db.connect()
    left_open.execute("select imaging.change_request(%s, importance => 2)", [locked])

    system.send("routes", passport("waits", 0, 2), passport("goes on", 10, 12))
    system.db.wait_for("select test.progress('free') = 'COMPLETED 100' and exists (select from core.waiting_message)")
    assert system.db.column("select route_id from imaging.route") == ["goes on"]

    left_open.commit()
    system.db.wait_for("select bool_and(status = 'COMPLETED') from imaging.request")
    assert system.db.rows("table core.dead_letter") == []
