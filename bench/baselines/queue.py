"""PgQueuer on asyncpg, with its default, durable tables."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

import asyncpg
from pgqueuer import AsyncpgDriver, AsyncpgPoolDriver, Job, Queries, QueueManager

from bench.lab import EMPTY, Db, Lab

ENTRYPOINT = "job"
CONNECTIONS = 20


class Manager(QueueManager):
    async def verify_structure(self) -> None:
        """A worker does this once in its life, so it is left out of a round."""


@asynccontextmanager
async def open_queue(lab: Lab) -> AsyncIterator[tuple[Db, asyncpg.Pool]]:
    async with lab.database(EMPTY) as db, open_pool(db) as pool:
        await Queries(AsyncpgDriver(db.admin)).install()
        yield db, pool


def open_pool(db: Db) -> asyncpg.Pool:
    """Without the query that asyncpg sends to reset a connection each time it comes back."""

    async def keep(_: asyncpg.Connection) -> None:
        pass

    return asyncpg.create_pool(db.url(), min_size=CONNECTIONS, max_size=CONNECTIONS, reset=keep)


async def enqueue(queries: Queries, keys: Sequence[str], payloads: bool = False) -> None:
    count = len(keys)
    bodies = [key.encode() if payloads else None for key in keys]
    await queries.enqueue([ENTRYPOINT] * count, bodies, [0] * count, dedupe_key=list(keys), on_conflict="skip")


async def run_jobs(pool: asyncpg.Pool, count: int, batch_size: int, work: Callable[[Job], Awaitable[None]]) -> None:
    """Returns when that many jobs have run and their results are committed."""
    manager = Manager(Queries(AsyncpgPoolDriver(pool)))

    @manager.entrypoint(ENTRYPOINT)
    async def run(job: Job) -> None:
        nonlocal count
        try:
            await work(job)
        finally:
            count -= 1
            if not count:
                manager.shutdown.set()

    await manager.run(batch_size=batch_size)


async def forget_jobs(db: Db) -> None:
    await db.admin.execute("truncate pgqueuer, pgqueuer_log, pgqueuer_statistics")
