"""Tells the database that this pod lives, has it look for open transactions, and runs the tick when pg_cron has not."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from contextvars import Context

import psycopg
import structlog

from tgu_bridge.db.compatibility import schema_problem
from tgu_bridge.db.connection import Database
from tgu_bridge.pod.wakeups import Wakeups

WATCH_SECONDS = 5

log = structlog.get_logger()


async def wait_for_schema(database: Database, wakeups: Wakeups) -> bool:
    """False if the pod stops first."""
    while not wakeups.stopping.is_set() and (problem := await schema_problem(database)):
        log.warning("waiting for the database", cause=problem)
        await wakeups.pause(1)
    return not wakeups.stopping.is_set()


async def beat(database: Database, wakeups: Wakeups, pod_id: str, roles: Sequence[str]) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(watch_transactions(database, wakeups), context=Context())
        await report_and_tick(database, wakeups, pod_id, roles)


async def report_and_tick(database: Database, wakeups: Wakeups, pod_id: str, roles: Sequence[str]) -> None:
    starting = True  # a tick at start queues the first sync without waiting for the minute
    while not wakeups.stopping.is_set():
        [(tick_is_late,)] = await database.call_with_retry("ops.report_pod", pod_id, list(roles))
        if tick_is_late or starting:
            async with database.connection() as connection:
                await connection.execute("call ops.tick()")
        starting = False
        await wakeups.sleep("HEARTBEAT")
    with suppress(psycopg.Error):
        await database.call("ops.retire_pod", pod_id)


async def watch_transactions(database: Database, wakeups: Wakeups) -> None:
    """Apart from the reports, which may be rarer, or be waiting for a tick."""
    while not wakeups.stopping.is_set():
        await database.call_with_retry("ops.watch_transactions")
        await wakeups.pause(WATCH_SECONDS)
