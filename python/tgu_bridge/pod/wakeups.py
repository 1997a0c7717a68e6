"""Lets workers sleep until the database announces work, their timer ends, or the pod stops."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any

import psycopg

from tgu_bridge.db.connection import CONNECT_SECONDS
from tgu_bridge.db.deadline import deadline
from tgu_bridge.liveness import note_progress

BUSY_SECONDS = 0.02
"""The pause when work is ready but another transaction has it locked."""


def _already_set() -> asyncio.Event:
    """A worker is known only from its first sleep, and work may have been announced just before that."""
    event = asyncio.Event()
    event.set()
    return event


class Wakeups:
    def __init__(self, poll_seconds: float) -> None:
        self.poll_seconds = poll_seconds
        self.stopping = asyncio.Event()
        self.events: defaultdict[str, asyncio.Event] = defaultdict(_already_set)

    def wake(self, work: str) -> None:
        self.events[work].set()

    def wake_all(self) -> None:
        for event in self.events.values():
            event.set()

    def stop(self) -> None:
        self.stopping.set()
        self.wake_all()

    async def sleep(self, work: str, seconds: float | None = None) -> None:
        """A wake-up that came since the last sleep ends this one at once, so none is missed."""
        note_progress(self.poll_seconds)
        event = self.events[work]
        with suppress(TimeoutError):
            async with asyncio.timeout(self.poll_seconds if seconds is None else min(seconds, self.poll_seconds)):
                if not self.stopping.is_set():
                    await event.wait()
        event.clear()

    async def pause(self, seconds: float) -> None:
        """A sleep that only stopping ends early."""
        note_progress(seconds)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)

    async def listen(self, connection_options: dict[str, Any]) -> None:
        async with await psycopg.AsyncConnection.connect(**connection_options) as connection:

            async def subscribe() -> None:
                async with deadline(connection, CONNECT_SECONDS):
                    await connection.execute("listen tgu_work")

            await subscribe()
            self.wake_all()  # for whatever was announced while nobody listened
            while True:
                note_progress(self.poll_seconds)
                async for notice in connection.notifies(timeout=self.poll_seconds):
                    if notice.payload in self.events:
                        self.wake(notice.payload)
                await subscribe()  # again, because a stalled connection is as silent as a quiet one
