"""Claiming, deciding and reading ops.attention with a million ended plans, against the same with none.

Both databases have 1,000 spacecraft with three days of plans. One also has, for each, 1,000 accepted plans in the
past, each with its attempt, its event id and its seven changes of status. A round claims and reports a plan of every
spacecraft in the issuer's batches, reads ops.attention while those attempts are open, and applies the decisions in the
consumer's batches. The figure is the worst of the three ratios.
"""

from functools import partial
from statistics import median
from time import perf_counter

import asyncpg

from bench.history import load_history
from bench.issuing import apply_decisions, decisions_on, issue_due_plans
from bench.lab import Db, Lab
from bench.rounds import Figure, check, interleave, timed
from tgu_bridge.db.connection import Database

SPACECRAFT = 1000
ENDED_PLANS_EACH = 1000
READS = 9


async def one_round(db: Db, bridge: Database) -> dict[str, float]:
    await db.admin.execute("select bench.make_plans_due()")
    await db.settle()
    began = perf_counter()
    orders = await issue_due_plans(bridge)
    claim = perf_counter() - began
    check("issued plans", len(orders), SPACECRAFT)

    reader = await asyncpg.connect(db.url("tgu_reader"), statement_cache_size=0)
    attention = median([await timed(reader.fetch("select * from ops.attention")) for _ in range(READS)])
    await reader.close()

    values = decisions_on(orders, await db.admin.fetchval("select core.now()"))
    return {"claim": claim, "attention": attention, "decision": await timed(apply_decisions(bridge, values))}


async def measure(lab: Lab) -> Figure:
    async with (
        lab.product(SPACECRAFT) as old,
        lab.product(SPACECRAFT) as new,
        old.bridge() as old_bridge,
        new.bridge() as new_bridge,
    ):
        await load_history(old, SPACECRAFT, lab.size(ENDED_PLANS_EACH))
        trials = {"history": partial(one_round, old, old_bridge), "none": partial(one_round, new, new_bridge)}
        seconds = await interleave(lab.options.rounds, trials)
    steps = ("claim", "decision", "attention")
    figures = [Figure.best(f"{step}, the worst", seconds, f"history {step}", f"none {step}") for step in steps]
    return max(figures, key=lambda figure: figure.ours / figure.theirs)
