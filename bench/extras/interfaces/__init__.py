"""Times every way in, slowest first: SQL, HTTP, the command line and Kafka. A call that failed says FAILED.

The database has 10,000 planned spacecraft with two days of history, 100,000 requests with 2,000 routes applied, and
100,000 dead letters. It is a bad day: as after an outage, every spacecraft is in a gap until its next plan. Each figure
is the median of the rounds after a warm-up, but a call that takes over two seconds is timed once.
"""

from collections.abc import AsyncIterator
from statistics import median
from time import perf_counter
from typing import Any

from bench import areas, fleet
from bench.extras.interfaces.calls import Call
from bench.extras.interfaces.commands import command_calls
from bench.extras.interfaces.events import event_calls
from bench.extras.interfaces.http import http_calls
from bench.extras.interfaces.sql import sql_calls
from bench.history import load_history
from bench.issuing import apply_decisions, decisions_on, issue_due_plans
from bench.keys.routes import REQUESTS, passports
from bench.lab import Db, Lab
from bench.orbit_service import orbit_service
from bench.workers import work_off
from tgu_bridge.pod.rebuild import rebuild_job
from tgu_bridge.settings import KafkaSettings
from tgu_orbits.server import NSI_PATH
from tgu_sandbox.constellation import EPOCH, FIRST_NORAD_ID
from tgu_sandbox.gateway import Gateway

SPACECRAFT = 10_000
IMAGING_SPACECRAFT = 100
ENDED_PLANS_EACH = 8
DEAD_LETTERS = 100_000
ROUTE_BATCHES = 5
SLOW_SECONDS = 2
NAME_FLEET = "update tgu.spacecraft_snapshot set name = 'SAT-' || norad_id, created_at = created_at - interval '3 days'"
# A STAPI search leaves out spacecraft that are not in the fleet, and would be timed on an empty page.
ADD_IMAGING_SPACECRAFT = f"""
with state as (
  insert into tgu.spacecraft_planning_state (spacecraft_id)
  select {FIRST_NORAD_ID} + n from generate_series(0, {IMAGING_SPACECRAFT} - 1) n
  returning spacecraft_id)
insert into tgu.spacecraft_snapshot (spacecraft_id, norad_id) select spacecraft_id, spacecraft_id::bigint from state"""
ADD_DEAD_LETTERS = """
insert into core.dead_letter (topic, kafka_partition, kafka_offset, value, error_class, cause)
select 'bench.v1', 0, n, convert_to(repeat('x', 300), 'UTF8'), 'MALFORMED', 'not valid JSON'
from generate_series(1, $1) n"""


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
    await load_history(db, lab.size(SPACECRAFT), ENDED_PLANS_EACH)
    await db.admin.execute(ADD_IMAGING_SPACECRAFT)
    await db.admin.execute(NAME_FLEET)
    await db.admin.execute(ADD_DEAD_LETTERS, lab.size(DEAD_LETTERS))
    await db.settle()


async def every_call(lab: Lab, db: Db) -> AsyncIterator[Call]:
    """Those that change the database come last."""
    kafka = KafkaSettings(kafka_bootstrap_servers=lab.kafka.bootstrap_servers)
    lab.kafka.create_topics(topic for name, topic in kafka if name.endswith("_topic"))
    with Gateway() as gateway, orbit_service(IMAGING_SPACECRAFT, EPOCH) as orbits:
        environment = {
            "TGU_DATABASE_URL": db.url("tgu_bridge"),
            "TGU_KAFKA_BOOTSTRAP_SERVERS": kafka.kafka_bootstrap_servers,
            "TGU_ZEEBE_ADDRESS": gateway.address,
            "TGU_NSI_URL": orbits + NSI_PATH,
            "TGU_BALLISTICS_URL": orbits,
            "TGU_OPPORTUNITIES_URL": orbits,
        }
        kinds = (
            sql_calls(db),
            command_calls(lab, db, environment),
            http_calls(db, environment),
            event_calls(db, environment),
        )
        for calls in kinds:
            async for call in calls:
                yield call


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
        await db.admin.execute("select sandbox.set_clock($1::timestamptz + '5 minutes', false)", EPOCH)
        rows = [await time_call(call, lab.options.rounds) async for call in every_call(lab, db)]
    return sorted(rows, key=lambda row: -row["ms"])
