"""A real pod's routes: each GET of its OpenAPI with no query, the console's feeds, and some filters and changes."""

import itertools
from collections.abc import AsyncIterator, Mapping
from datetime import timedelta
from functools import partial
from urllib.parse import urlencode

import aiohttp

from bench import areas
from bench.extras.interfaces.calls import BEGINS, CORRIDOR, ENDS, Call
from bench.lab import Db
from tgu_sandbox.constellation import EPOCH, STATIONS
from tgu_sandbox.pods import PodProcess

NEEDED_QUERIES = {"/v1/open-work": "?" + urlencode({"corridor": CORRIDOR, "from": BEGINS, "to": ENDS})}
OTHER_READS = (
    "/api/contacts?limit=1000",
    "/api/contacts?spacecraftId={spacecraftId}",
    "/api/contacts.csv?kppId={kppId}",
    "/api/contacts.ics?kppId={kppId}",
    "/api/contacts.ics?spacecraftId={spacecraftId}",
    "/api/plans?kppId={kppId}&status=ACCEPTED",
    "/stapi/orders?limit=100",
    "/console/attention",
    "/console/fleet",
    "/console/fleet?only=gap",
    "/console/fleet?search=sat-99",
    "/console/stations",
    "/console/plans/{planId}",
    "/console/map",
    "/console/map?bbox=30,40,50,60",
    "/console/map?search=abc",
    "/console/requests/{id}",
)
AREA = areas.small_areas(1)[0].__geo_interface__
WEEK = f"{EPOCH.isoformat()}/{(EPOCH + timedelta(days=7)).isoformat()}"
CHANGES = (
    ("POST", "/stapi/products/{productId}/opportunities", {"geometry": AREA, "datetime": WEEK}),
    ("POST", "/stapi/products/{productId}/orders", {"geometry": AREA, "datetime": WEEK}),
    ("POST", "/v1/requests", {"geometry": AREA, "beginDateTime": BEGINS, "endDateTime": ENDS, "surveyType": "OPTICS"}),
    ("PUT", "/v1/grid/settings", {"cellSizeDegrees": 1}),
    ("POST", "/v1/grid/rebuild", {}),
)


async def http_calls(db: Db, environment: Mapping[str, str]) -> AsyncIterator[Call]:
    examples = {
        "id": await db.admin.fetchval("select request_id from imaging.request order by match_count desc limit 1"),
        "planId": await db.admin.fetchval("select plan_id from tgu.plan_issue_attempt limit 1"),
        "spacecraftId": 1,
        "kppId": STATIONS[0].id,
        "productId": "optics",
    }
    to_change, to_delete = (map(areas.request_id, itertools.count()) for _ in range(2))
    with PodProcess(environment, "http") as pod:
        pod.wait_until_ready()
        async with aiohttp.ClientSession(pod.url) as session:

            async def call(method: str, path: str, body: object = None) -> str:
                async with session.request(method, path.format_map(examples), json=body) as response:
                    return f"{'' if response.ok else 'FAILED: '}{response.status}, {len(await response.read()):,} bytes"

            async with session.get("/openapi.json") as response:
                described = [path for path, methods in (await response.json())["paths"].items() if "get" in methods]
            for path in (*described, *OTHER_READS):
                yield f"GET {path}", partial(call, "GET", path + NEEDED_QUERIES.get(path, ""))
            yield "PATCH /v1/requests/{id}", lambda: call("PATCH", f"/v1/requests/{next(to_change)}", {"importance": 2})
            yield "DELETE /v1/requests/{id}", lambda: call("DELETE", f"/v1/requests/{next(to_delete)}")
            for method, path, body in CHANGES:
                yield f"{method} {path}", partial(call, method, path, body)
