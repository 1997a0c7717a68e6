"""10,000 pending no-op jobs, each with its own key, from the first claim until the last result is committed.

Ours: the pod's real JobWorker as tgu_bridge, with a task per job and lease renewal running, over core.claim_jobs and
the fenced finish (core.held_jobs, core.complete_jobs). Theirs: PgQueuer's QueueManager on a pool, with no limit on
concurrency. One worker each; each side's best of the same batch sizes counts.
"""

from collections.abc import Sequence
from functools import partial

from pgqueuer import AsyncpgDriver, Queries

from bench.baselines.queue import enqueue, forget_jobs, open_queue, run_jobs
from bench.lab import Lab
from bench.rounds import Figure, check, interleave, timed
from bench.workers import work_off
from tgu_bridge.db.connection import Database, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result

JOBS = 10_000
BATCH_SIZES = (200, 500, 2000)


async def nothing(_: object) -> None:
    pass


async def finish(database: Database, results: Sequence[Result]) -> None:
    await database.call_with_retry(
        "bench.finish", as_jsonb([{"key": claim.key, "lease": claim.lease} for claim, _ in results])
    )


async def measure(lab: Lab) -> Figure:
    keys = [str(key) for key in range(lab.size(JOBS))]

    async with lab.product() as db, db.bridge() as bridge, open_queue(lab) as (peer, pool):

        async def ours(size: int) -> float:
            await bridge.call("bench.signal", as_jsonb(keys))
            check("our pending jobs", await db.count("core.job where status = 'PENDING'"), len(keys))
            await db.settle()
            return await work_off(db, bridge, [JobKind("REFRESH", "bench.claim", size, nothing, finish)])

        async def theirs(size: int) -> float:
            await forget_jobs(peer)
            await enqueue(Queries(AsyncpgDriver(peer.admin)), keys)
            await peer.settle()
            seconds = await timed(run_jobs(pool, len(keys), size, nothing))
            check("PgQueuer's finished jobs", await peer.count("pgqueuer_log where status = 'successful'"), len(keys))
            return seconds

        trials = {f"{side.__name__} by {size}": partial(side, size) for size in BATCH_SIZES for side in (ours, theirs)}
        return Figure.best(f"{len(keys):,} jobs", await interleave(lab.options.rounds, trials))
