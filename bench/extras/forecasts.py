"""Forecasts of 10,000 open requests for 100 spacecraft, by a real `tgu-orbits serve` and one pod, on the real clock.

The same pod issues plans that fall due meanwhile. The requests are squares of 0.2° for five days, two in three optical.
"""

import asyncio
import itertools
from datetime import UTC, datetime
from time import perf_counter
from typing import Any

from bench.keys.issue_latency import ADD_DUE_PLANS, GAP_SECONDS, STARTS, UNTIMED, median_delay
from bench.lab import Lab
from bench.orbit_service import orbit_service
from bench.rounds import check
from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.pods import PodProcess

REQUESTS = 10_000
SPACECRAFT = 100
ADD_REQUESTS = """
select imaging.create_request(st_astext(st_makeenvelope(x, y, x + 0.2, y + 0.2)), now(), now() + '5 days',
  case n % 3 when 0 then 'RSA' else 'OPTICS' end)
from generate_series($1::integer, $2) n, lateral (select n * 137.508 % 350 - 175, n * 0.618034 % 1 * 130 - 60) at (x, y)
"""
READS = {
    "look for due forecasts": "select ops.queue_due_forecasts()",
    "imaging.progress, whole": "select count(next_opportunity) from imaging.progress",
    "ops.outlook, whole": "select count(attainable_percent), count(order_by) from ops.outlook",
    "ops.opportunities of one request": "select * from ops.opportunities where request_id = "
    "(select request_id from imaging.forecast limit 1)",
    "ops.attention": "select * from ops.attention",
}


async def report(lab: Lab) -> list[dict[str, Any]]:
    size, firsts, rows = lab.size(REQUESTS), itertools.count(0, UNTIMED + STARTS), []
    async with lab.database() as db:
        await db.admin.execute("select bench.add_fleet($1), bench.add_plans(now() + '8 hours', 12)", SPACECRAFT)
        for first in range(1, size + 1, 500):
            await db.admin.execute(ADD_REQUESTS, first, min(first + 499, size))
        await db.settle()
        with Gateway() as gateway, orbit_service(SPACECRAFT, datetime.now(UTC)) as service:
            gateway.deploy(BPMN_FILE)

            async def lateness() -> float:
                due = await db.admin.fetch(ADD_DUE_PLANS, next(firsts), UNTIMED + STARTS, GAP_SECONDS)
                await db.admin.execute("select core.wake('ISSUE')")
                return 1000 * median_delay(gateway, dict(map(tuple, due)))

            async def work_off(step: str) -> None:
                began, late = perf_counter(), await lateness()
                while await db.count("imaging.forecast where made_at > now() - interval '15 minutes'") < size:
                    check("failed jobs", await db.count("core.job where kind = 'FORECAST' and last_error > ''"), 0)
                    await asyncio.sleep(0.5)
                work = f"{step}: {await db.count('imaging.opportunity'):,} opportunities of {size:,} requests"
                rows.append(
                    {"work": work, "seconds": perf_counter() - began, "median ms until a due plan starts": late}
                )

            urls = {
                "DATABASE_URL": db.url("tgu_bridge"),
                "ZEEBE_ADDRESS": gateway.address,
                "OPPORTUNITIES_URL": service,
            }
            with PodProcess({f"TGU_{name}": url for name, url in urls.items()}, "issue,forecast") as pod:
                pod.wait_until_ready()
                await work_off("first forecast")
                await db.settle()
                await db.admin.execute("update imaging.forecast set made_at = made_at - interval '15 minutes'")
                await db.admin.execute("select core.wake('FORECAST')")
                await work_off("refresh")
                rows.append({"work": "idle", "seconds": "", "median ms until a due plan starts": await lateness()})

        for name, query in READS.items():
            began = perf_counter()
            await db.admin.fetch(query)
            rows.append(
                {"work": name, "seconds": f"{perf_counter() - began:.3f}", "median ms until a due plan starts": ""}
            )
    return rows
