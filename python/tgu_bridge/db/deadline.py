"""A limit on the wait for the database. TCP's own timeouts miss a proxy that stays connected and forwards nothing."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import psycopg

from tgu_bridge.liveness import note_progress

CANCEL_SECONDS = 1


class NoAnswer(psycopg.OperationalError):
    """The deadline passed. The call may have committed, and may still."""


async def _abandon(connection: psycopg.AsyncConnection[Any]) -> None:
    """Asks the server to stop, so that it frees its locks, and then ends the wait whatever the server does."""
    with suppress(psycopg.Error):
        await connection.cancel_safe(timeout=CANCEL_SECONDS)
    with suppress(psycopg.Error, OSError), socket.socket(fileno=os.dup(connection.fileno())) as link:
        link.shutdown(socket.SHUT_RDWR)


@asynccontextmanager
async def deadline(connection: psycopg.AsyncConnection[Any], seconds: float) -> AsyncIterator[None]:
    """Closes the connection and raises NoAnswer if the block takes longer."""
    abandoning: list[asyncio.Task[None]] = []
    note_progress(seconds)
    timer = asyncio.get_running_loop().call_later(
        seconds, lambda: abandoning.append(asyncio.create_task(_abandon(connection)))
    )
    try:
        yield
    except psycopg.Error:
        if not abandoning:
            raise
    finally:
        timer.cancel()
        if abandoning:
            await abandoning[0]
            await connection.close()
    # Even after a success: a commit whose wait for the standby is cancelled succeeds, and is not durable.
    if abandoning:
        raise NoAnswer(f"the database gave no answer within {seconds:g} s")
