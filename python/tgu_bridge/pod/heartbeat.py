"""Tells the database that this pod lives, and runs the tick when pg_cron has not."""

from collections.abc import Sequence
from contextlib import suppress

import psycopg
import structlog

from tgu_bridge.db.compatibility import schema_problem
from tgu_bridge.db.connection import Database
from tgu_bridge.pod.wakeups import Wakeups

log = structlog.get_logger()


async def wait_for_schema(database: Database, wakeups: Wakeups) -> bool:
    """False if the pod stops first."""
    while not wakeups.stopping.is_set() and (problem := await schema_problem(database)):
        log.warning("waiting for the database", cause=problem)
        await wakeups.pause(1)
    return not wakeups.stopping.is_set()


async def beat(database: Database, wakeups: Wakeups, pod_id: str, roles: Sequence[str]) -> None:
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
