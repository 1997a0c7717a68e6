"""Runs the pod's own JobWorker in this process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from time import perf_counter

from bench.lab import Db
from bench.rounds import check
from tgu_bridge.db.connection import Database, connection_options
from tgu_bridge.pod.jobs import JobKind, JobWorker, Result
from tgu_bridge.pod.wakeups import Wakeups

PATIENCE_SECONDS = 900
BUSY = "select exists (select from pgmq.q_tgu_refresh) or exists (select from pgmq.q_tgu_rebuild)"


async def work_off(
    db: Db, bridge: Database, kinds: Sequence[JobKind], signal: Callable[[], Awaitable[object]] | None = None
) -> float:
    """The seconds from the signal, if any, until the queues are empty. That is asked after each stored batch."""
    wakeups, stored = Wakeups(poll_seconds=5), asyncio.Event()

    def watched(kind: JobKind) -> JobKind:
        async def store(database: Database, results: Sequence[Result]) -> None:
            await kind.store(database, results)
            stored.set()

        return replace(kind, store=store)

    async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as group:
        listening = group.create_task(wakeups.listen(connection_options(db.url("tgu_bridge"), "bench")))
        await wakeups.sleep("listening")
        began = perf_counter()
        if signal:
            await signal()
        for kind in kinds:
            group.create_task(JobWorker(watched(kind), bridge, wakeups, "bench").run())
        while await db.admin.fetchval(BUSY):
            await stored.wait()
            stored.clear()
        seconds = perf_counter() - began
        wakeups.stop()
        listening.cancel()
    check("jobs that are not done", await db.count("core.job where status <> 'DONE'"), 0)
    return seconds
