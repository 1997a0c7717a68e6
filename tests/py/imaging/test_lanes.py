"""A batch of passports that the pod applies on two connections."""

import asyncio
import json
from datetime import UTC

import pytest
import shapely

from tgu_bridge.db.connection import Database
from tgu_bridge.pod.batches import apply_messages, in_lanes
from tgu_bridge.pod.topics import INBOUND

[ROUTES] = [inbound for inbound in INBOUND if inbound.role == "routes"]


def passport(route_id, west, east):
    area = f"POLYGON(({west} -1,{east} -1,{east} 3,{west} 3,{west} -1))"
    times = {"beginDateTime": "2030-03-01T11:00:00Z", "endDateTime": "2030-03-01T11:01:00Z"}
    return json.dumps({"routeId": route_id, "geometry": area, **times}).encode()


def test_two_lanes_keep_the_order_of_one_id_and_each_verdict_in_its_place(db):
    db.run("select test.start_imaging()")
    db.run("select test.request('field'), test.route('seen', test.strip(90, 91))")
    elsewhere = [passport(f"far {number}", 10 + number, 11 + number) for number in range(30)]
    values = [b"{", passport("z", 0, 1.5), passport("seen", 80, 81), *elsewhere, passport("z", 1, 2)]

    async def apply():
        async with Database(db.url("tgu_bridge"), "test") as database:
            return await apply_messages(database, ROUTES, values, UTC)

    outcomes = [verdict.outcome for verdict in asyncio.run(apply())]

    assert outcomes == ["MALFORMED", "APPLIED", "CONFLICT"] + ["APPLIED"] * 30 + ["CONFLICT"]
    assert db.value("select test.matches('field')") == ["z CREDITED 75"]
    assert db.value("select count(distinct xmin::text) from imaging.route where route_id <> 'seen'") == 2


@pytest.mark.parametrize("write", [shapely.to_wkt, shapely.to_geojson])
def test_neighbours_share_a_lane_so_that_the_lanes_lock_different_requests(write):
    wests = [-120.5, -3.25] * 15
    shapes = {place: write(shapely.box(west, place, west + 1, place + 1)) for place, west in enumerate(wests)}
    lanes = []

    async def apply(places):
        lanes.append(places)

    asyncio.run(in_lanes({place: f"route {place}" for place in shapes}, shapes, apply))

    assert lanes == [list(range(0, 30, 2)), list(range(1, 30, 2))]
