"""The median time from a plan's due moment until the stand-in gateway receives its start, on the real clock.

Ours: a real `tgu run --only issue` over 1,000 spacecraft with three days of plans, of which 20 fall due 100 ms apart.
The floor: another process with the same clients, idle for as long between starts, which commits one row through one
SQL call and then makes the same gRPC call. Its clock starts once it is awake, so only ours pays for a timer.
"""

import asyncio
import itertools
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from multiprocessing import get_context
from statistics import median
from types import SimpleNamespace
from uuid import uuid4

import uvloop

from bench.lab import Lab
from bench.rounds import Figure, check, interleave
from tgu_bridge.db.connection import Database
from tgu_bridge.project import BPMN_FILE
from tgu_bridge.services.zeebe import Zeebe
from tgu_bridge.settings import ZeebeSettings
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.pods import PodProcess
from tgu_sandbox.processes import wait_until

SPACECRAFT = 1000
STARTS = 20
GAP_SECONDS = 0.1
UNTIMED = 2
"""The first starts of a round open connections, and make again the query plans that ANALYZE dropped."""

ADD_DUE_PLANS = """
insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id, end_kpp_id)
select $1::integer + n, now() + s.notification_before_start + make_interval(secs => 0.3 + n * $3::float8),
  now() + '7 hours', 'A', 'A'
from tgu.settings s, generate_series(1, $2) n
returning plan_id::text, date_part('epoch', start_time - (select notification_before_start from tgu.settings))"""


def floor(url: str, address: str) -> dict[str, float]:
    """By plan id, the Unix time at which its start began."""

    async def start_all() -> dict[str, float]:
        began = {}
        async with Database(url, "floor", size=1) as database, Zeebe(ZeebeSettings(zeebe_address=address)) as zeebe:
            for _ in range(UNTIMED + STARTS):
                now, plan_id = datetime.now(UTC), uuid4()
                times = dict.fromkeys(("start_time", "end_time", "contact_start", "contact_end"), now)
                order = SimpleNamespace(
                    spacecraft_id="1",
                    plan_id=plan_id,
                    attempt_id=uuid4(),
                    kpp_id="A",
                    message_ttl_seconds=None,
                    **times,
                )
                await asyncio.sleep(GAP_SECONDS)
                began[str(plan_id)] = time.time()
                await database.call("bench.commit_mark")
                await zeebe.start(order)
        return began

    return uvloop.run(start_all())


def median_delay(gateway: Gateway, due: dict[str, float]) -> float:
    def receipts() -> dict[str, float] | None:
        seen = {instance.variables["satellitePlanId"]: instance.received_at for instance in gateway.instances}
        return seen if due.keys() <= seen.keys() else None

    received = wait_until(receipts, "every start to reach the gateway", every=0.5)
    to_unix = time.time() - time.monotonic()
    delays = [received[plan_id] + to_unix - moment for plan_id, moment in due.items()]
    check("starts ahead of their time", sum(delay < 0 for delay in delays), 0)
    return median(delays[UNTIMED:])


async def measure(lab: Lab) -> Figure:
    firsts = itertools.count(0, UNTIMED + STARTS)
    async with lab.database() as db:
        await db.admin.execute("select bench.add_fleet($1), bench.add_plans(now() + '8 hours', 12)", SPACECRAFT)
        url = db.url("tgu_bridge")
        with (
            Gateway() as gateway,
            PodProcess({"TGU_DATABASE_URL": url, "TGU_ZEEBE_ADDRESS": gateway.address}, "issue") as pod,
            ProcessPoolExecutor(1, get_context("spawn")) as elsewhere,
        ):
            gateway.deploy(BPMN_FILE)
            pod.wait_until_ready()

            async def ours() -> float:
                await db.settle()
                due = await db.admin.fetch(ADD_DUE_PLANS, next(firsts), UNTIMED + STARTS, GAP_SECONDS)
                await db.admin.execute("select core.wake('ISSUE')")
                return median_delay(gateway, dict(map(tuple, due)))

            async def theirs() -> float:
                await db.settle()
                return median_delay(gateway, elsewhere.submit(floor, url, gateway.address).result())

            seconds = await interleave(lab.options.rounds, {"ours": ours, "theirs": theirs})
            check("doubled starts", len(gateway.duplicate_starts()), 0)
            return Figure.best("one start", seconds)
