"""The cost per spacecraft of six hours' work, in a fleet of 10,000 and in one of 1,000.

A round is one replan of the whole fleet after an orbit update, as in `replan`, and then seven steps of 50 minutes on
the database's clock. At each step the due plans are claimed and reported in the issuer's batches, accepted in the
consumer's batches, and rebuilt by the real worker. No gateway or broker takes part. The first planning is the warm-up.
The fleets fly the same orbits, and must issue the same number of plans per spacecraft, within 5%.
"""

from collections.abc import Iterator
from contextlib import AsyncExitStack
from functools import partial
from itertools import count
from time import perf_counter

from bench import fleet
from bench.issuing import apply_decisions, decisions_on, issue_due_plans
from bench.lab import Db, Lab
from bench.rounds import SLOW_ROUNDS, Figure, check, interleave, timed
from bench.workers import work_off
from tgu_bridge.db.connection import Database
from tgu_bridge.pod.rebuild import rebuild_job

FLEETS = {"large": 10_000, "small": 1000}
STEPS = 7


async def six_hours(db: Db, bridge: Database, updates: Iterator[dict[str, bytes]]) -> dict[str, float]:
    bodies = next(updates)
    await db.settle()
    seconds = {"replan": await fleet.replan(db, bridge, bodies), "issue": 0, "decide": 0, "rebuild": 0}
    for _ in range(STEPS):
        began = perf_counter()
        orders = await issue_due_plans(bridge)
        seconds["issue"] += perf_counter() - began
        values = decisions_on(orders, await db.admin.fetchval("select core.now()"))
        seconds["decide"] += await timed(apply_decisions(bridge, values))
        seconds["rebuild"] += await work_off(db, bridge, [rebuild_job()])
        await db.admin.execute("select sandbox.travel('50 minutes')")
    return {step: spent / len(bodies) for step, spent in {"total": sum(seconds.values()), **seconds}.items()}


async def measure(lab: Lab) -> Figure:
    async with AsyncExitStack() as stack:
        trials, fleets = {}, []
        for name, full in FLEETS.items():
            size = lab.size(full)
            db = await stack.enter_async_context(lab.product(size))
            bridge = await stack.enter_async_context(db.bridge())
            updates = map(partial(fleet.payloads, size, orbits=lab.size(FLEETS["small"])), count())
            await db.settle()
            await fleet.replan(db, bridge, next(updates))
            trials[name] = partial(six_hours, db, bridge, updates)
            fleets.append((db, size))

        async def compare() -> None:
            large, small = [await db.count("tgu.planned_plan where status = 'ACCEPTED'") / size for db, size in fleets]
            check("accepted plans per spacecraft", large, small, tolerance=0.05)
            check("fleets that issued nothing", not large, 0)

        seconds = await interleave(min(lab.options.rounds, SLOW_ROUNDS), trials, compare, warm_up=False)
        return Figure.best("one spacecraft", seconds, "large total", "small total")
