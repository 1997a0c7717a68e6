"""Times every way in, at 10,000 planned spacecraft and 100,000 requests with 2,000 routes applied. Slowest first.

Views come from the catalogue and are read as tgu_reader, whole and the first 100 rows, sending no rows. GET routes
come from a real pod's OpenAPI and are called with no query. Each figure is the median of the rounds after a warm-up,
but a call that takes over two seconds is timed once.
"""

import itertools
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import timedelta
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import aiohttp
import asyncpg

from bench import areas, fleet
from bench.issuing import apply_decisions, decisions_on, issue_due_plans
from bench.keys.routes import REQUESTS, passports
from bench.lab import Db, Lab
from bench.workers import work_off
from tgu_bridge.pod.rebuild import rebuild_job
from tgu_orbits.passes import PassPredictor
from tgu_orbits.stations import Station
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.pods import PodProcess, clean_environment

SPACECRAFT = 10_000
ROUTE_BATCHES = 5
SLOW_SECONDS = 2
VIEWS = """select oid::regclass::text from pg_class
    where relkind = 'v' and relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops')
      and has_table_privilege('tgu_reader', oid, 'select')"""

Call = tuple[str, Callable[[], Awaitable[str]]]
"""A name, and a call that says what it got."""


async def fill(lab: Lab, db: Db) -> None:
    """Half of the first plans are accepted, and the other half wait for their decisions."""
    async with db.bridge() as bridge:
        await db.settle()
        await fleet.replan(db, bridge, fleet.payloads(lab.size(SPACECRAFT), 0))
        await db.settle()
        await apply_decisions(bridge, decisions_on((await issue_due_plans(bridge))[::2], EPOCH))
        await work_off(db, bridge, [rebuild_job()])
        await areas.create_requests(db, areas.small_areas(lab.size(REQUESTS)))
        for number in range(ROUTE_BATCHES):
            await areas.apply_routes(bridge, passports(number))
    await db.settle()


async def sql_calls(db: Db) -> AsyncIterator[Call]:
    reader = await asyncpg.connect(db.url("tgu_reader"), server_settings={"statement_timeout": "60s"})

    async def read(query: str) -> str:
        try:
            plan = await reader.fetchval(f"explain (analyze, timing off) {query}")
        except asyncpg.PostgresError as error:
            return f"FAILED: {error}"
        return f"{re.findall(r'actual rows=([0-9]+)', plan)[0]} rows"

    for (view,) in await db.admin.fetch(VIEWS):
        yield view, partial(read, f"select * from {view}")
        yield f"{view} limit 100", partial(read, f"select * from {view} limit 100")
    yield "ops.check_invariants()", partial(read, "select * from ops.check_invariants()")
    await reader.close()


async def http_calls(db: Db) -> AsyncIterator[Call]:
    busiest = await db.admin.fetchval("select request_id from imaging.request order by match_count desc limit 1")
    to_change, to_delete = (map(areas.request_id, itertools.count()) for _ in range(2))
    new_request = {
        "geometry": areas.small_areas(1)[0].__geo_interface__,
        "beginDateTime": areas.WINDOW[0].isoformat(),
        "endDateTime": areas.WINDOW[1].isoformat(),
        "surveyType": "OPTICS",
    }
    with PodProcess({"TGU_DATABASE_URL": db.url("tgu_bridge")}, "http") as pod:
        pod.wait_until_ready()
        async with aiohttp.ClientSession(pod.url) as session:

            async def call(method: str, path: str, body: object = None) -> str:
                async with session.request(method, path, json=body) as response:
                    return f"{'' if response.ok else 'FAILED: '}{response.status}, {len(await response.read()):,} bytes"

            async with session.get("/openapi.json") as response:
                paths = (await response.json())["paths"]
            for path in (path for path, operations in paths.items() if "get" in operations):
                filled = re.sub(r"\{\w+\}", str(busiest), path.replace("{spacecraftId}", "1"))
                yield f"GET {path}", partial(call, "GET", filled)
            yield "POST /v1/requests", partial(call, "POST", "/v1/requests", new_request)
            yield "PATCH /v1/requests/{id}", lambda: call("PATCH", f"/v1/requests/{next(to_change)}", {"importance": 2})
            yield "DELETE /v1/requests/{id}", lambda: call("DELETE", f"/v1/requests/{next(to_delete)}")
            yield "PUT /v1/grid/settings", partial(call, "PUT", "/v1/grid/settings", {"cellSizeDegrees": 1})
            yield "POST /v1/grid/rebuild", partial(call, "POST", "/v1/grid/rebuild", {})


async def command_calls(_: Db) -> AsyncIterator[Call]:
    stations = [Station(f"S{number}", -75 + number * 4.4, number * 137.5 % 360 - 180) for number in range(36)]
    table = PassPredictor(stations).table(constellation(1)[0], EPOCH, EPOCH + timedelta(days=30))
    body = fleet.payload(table, [station.id for station in stations])

    async def tgu(*arguments: str) -> str:
        command = [sys.executable, "-m", "tgu_bridge", *arguments]
        done = subprocess.run(command, input=body, env=clean_environment(), capture_output=True, check=True)  # noqa: ASYNC221
        return f"{len(done.stdout.splitlines())} lines"

    yield "tgu --help", partial(tgu, "--help")
    yield (
        f"tgu plan, {len(table):,} passes: 30 days, 36 stations",
        partial(tgu, "plan", "-", "--now", EPOCH.isoformat()),
    )


async def time_call(named: Call, rounds: int) -> dict[str, Any]:
    name, call = named
    seconds: list[float] = []
    while len(seconds) <= rounds and max(seconds, default=0) < SLOW_SECONDS:
        began = perf_counter()
        result = await call()
        seconds.append(perf_counter() - began)
    return {"call": name, "ms": median(seconds[1:] or seconds) * 1000, "result": result}


async def report(lab: Lab) -> list[dict[str, Any]]:
    async with lab.product(lab.size(SPACECRAFT)) as db:
        await fill(lab, db)
        kinds = (sql_calls, http_calls, command_calls)
        rows = [await time_call(call, lab.options.rounds) for kind in kinds async for call in kind(db)]
    return sorted(rows, key=lambda row: -row["ms"])
