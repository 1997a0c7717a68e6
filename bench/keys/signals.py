"""20,000 signals over 2,000 idle keys, in a shuffled order, one committed batch after another on one connection.

Ours: core.enqueue, called as tgu_bridge through the pod's client. Theirs: PgQueuer's batch enqueue with `dedupe_key`
and on_conflict="skip". Both get the same batches, repeats included, in each of the same sizes, and each side's best
size counts. Each must end with one pending job per key.
"""

import random
from collections.abc import Sequence
from functools import partial
from time import perf_counter

from pgqueuer import AsyncpgDriver, Queries

from bench.baselines.queue import enqueue, forget_jobs, open_queue
from bench.lab import Lab
from bench.rounds import Figure, check, interleave
from tgu_bridge.db.connection import as_jsonb

KEYS = 2000
SIGNALS_PER_KEY = 10
BATCH_SIZES = (200, 500, 2000)


async def measure(lab: Lab) -> Figure:
    return await race(lab, lab.size(KEYS), BATCH_SIZES)


async def race(lab: Lab, keys: int, batch_sizes: Sequence[int]) -> Figure:
    signals = [str(key) for key in range(keys)] * SIGNALS_PER_KEY
    random.Random(0).shuffle(signals)

    def batches(size: int) -> list[list[str]]:
        return [signals[start : start + size] for start in range(0, len(signals), size)]

    async with lab.product() as db, db.bridge() as bridge, open_queue(lab) as (peer, pool), pool.acquire() as one:
        queries = Queries(AsyncpgDriver(one))

        async def ours(work: list[list[str]]) -> float:
            await db.admin.execute("select bench.drop_jobs('REFRESH')")
            await db.settle()
            began = perf_counter()
            for batch in work:
                await bridge.call("bench.signal", as_jsonb(batch))
            seconds = perf_counter() - began
            check("our pending jobs", await db.count("core.job where status = 'PENDING'"), keys)
            return seconds

        async def theirs(work: list[list[str]]) -> float:
            await forget_jobs(peer)
            await peer.settle()
            began = perf_counter()
            for batch in work:
                await enqueue(queries, batch)
            seconds = perf_counter() - began
            check("PgQueuer's queued jobs", await peer.count("pgqueuer where status = 'queued'"), keys)
            return seconds

        trials = {
            f"{side.__name__} by {size}": partial(side, batches(size))
            for size in batch_sizes
            for side in (ours, theirs)
        }
        return Figure.best(f"{len(signals):,} signals", await interleave(lab.options.rounds, trials))
