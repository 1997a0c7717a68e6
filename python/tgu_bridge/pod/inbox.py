"""Gives each consumed message a durable end: applied, a dead letter, or waiting in the database for another try."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import structlog

from tgu_bridge.db.arrays import text_array
from tgu_bridge.db.connection import Database
from tgu_bridge.db.locks import PROBE_LOCK_SECONDS, limited
from tgu_bridge.metrics import MESSAGES
from tgu_bridge.pod.batches import Batch, in_lanes
from tgu_bridge.pod.topics import WAITING, Inbound, Verdict
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.kafka import max_poll_seconds
from tgu_bridge.settings import KafkaSettings

LOCK_SECONDS = 2
"""How long a new batch waits for a lock. The other lane, or another pod, may hold one for the length of its batch."""
RETRY_SECONDS = 1
LEAST_PART = 100
MOST_PARTS = 4
PARTS_AT_ONCE = 2
LOGGED_IDS = ("spacecraft_id", "plan_id", "attempt_id", "event_id", "route_id")

log = structlog.get_logger()


class Received(NamedTuple):
    topic: str
    kafka_partition: int
    kafka_offset: int
    key: bytes | None
    value: bytes | None


def columns(rows: Sequence[tuple[object, ...]]) -> list[list[object]]:
    return [list(column) for column in zip(*rows, strict=True)]


class Inbox:
    def __init__(self, inbound: Inbound, settings: KafkaSettings, database: Database, wakeups: Wakeups) -> None:
        self.inbound = inbound
        self.settings = settings
        self.database = database
        self.wakeups = wakeups
        self.topic = inbound.topic(settings)
        self.retry_signal = f"WAITING {inbound.role}"
        # The server must give up well before the pod gives up on the server, and before Kafka does on the pod.
        self.call_seconds = min(database.timeout_seconds, max_poll_seconds(settings)) / 3

    async def read(self, messages: Sequence[Received]) -> Batch:
        values = [message.value for message in messages]
        return await Batch.read(self.database, self.inbound, values, self.settings.wire_timezone)

    async def receive(self, messages: Sequence[Received]) -> None:
        """Applies two parts at a time, and reads the next meanwhile. Parts that share an order key go in turn."""
        # Messages with shapes are split by where they lie instead, once all are read.
        size = len(messages) if self.inbound.located_by else max(math.ceil(len(messages) / MOST_PARTS), LEAST_PART)
        under_way: deque[tuple[set[str], asyncio.Task[None]]] = deque()
        late_at = time.monotonic() + self.call_seconds
        async with asyncio.TaskGroup() as group:
            for start in range(0, len(messages), size):
                part = messages[start : start + size]
                batch = await self.read(part)
                keys = set(batch.order_keys.values())
                while len(under_way) == PARTS_AT_ONCE or any(keys & earlier for earlier, _ in under_way):
                    await under_way.popleft()[1]
                # After a slow part the rest wait untried, or their limits would add up to more than Kafka allows.
                if start and time.monotonic() >= late_at:
                    batch.waiting_keys |= keys
                under_way.append((keys, group.create_task(self.try_once(part, batch))))

    async def try_once(self, messages: Sequence[Received], batch: Batch) -> None:
        """Sorting out a batch that is held up is left to `retry_waiting`, so that the partition goes on."""
        role, keys = self.inbound.role, text_array(list(batch.order_keys.values()))
        [(behind,)] = await self.database.call_with_retry("core.waiting_keys", role, keys)
        batch.waiting_keys.update(behind)
        with limited(LOCK_SECONDS, self.call_seconds):
            if batch.shapes:
                await in_lanes(batch.order_keys, batch.shapes, batch.apply_at_once)
            else:
                await batch.apply_at_once(list(batch.order_keys))

        if waiting := [
            (*messages[place][1:], key)
            for place, key in batch.order_keys.items()
            if batch.verdicts[place].outcome == WAITING
        ]:
            await self.database.call_with_retry("core.store_waiting_messages", role, self.topic, *columns(waiting))
            log.warning("messages wait for another try", topic=self.topic, messages=len(waiting))
            self.wakeups.wake(self.retry_signal)
        await self.conclude(messages, batch.verdicts)

    async def retry_waiting(self) -> None:
        while not self.wakeups.stopping.is_set():
            if not await self.retry_some():
                await self.wakeups.sleep(self.retry_signal, RETRY_SECONDS)

    async def retry_some(self) -> bool:
        """True if any message has stopped waiting."""
        rows = await self.database.call_with_retry(
            "core.claim_waiting_messages", self.inbound.role, self.inbound.batch_size
        )
        if not rows:
            return False
        messages = [Received(*row[1:]) for row in rows]
        batch = await self.read(messages)
        with limited(PROBE_LOCK_SECONDS, self.call_seconds):
            await batch.apply_apart(list(batch.order_keys))
        await self.conclude(messages, batch.verdicts)

        finished: list[int] = []
        still_waiting: list[int] = []
        for row, verdict in zip(rows, batch.verdicts, strict=True):
            (still_waiting if verdict.outcome == WAITING else finished).append(row.message_id)
        await self.database.call_with_retry("core.settle_waiting_messages", finished, still_waiting)
        return bool(finished)

    async def conclude(self, messages: Sequence[Received], verdicts: Sequence[Verdict]) -> None:
        """Stores the dead letters, and counts and logs every message that no longer waits."""
        judged = [pair for pair in zip(messages, verdicts, strict=True) if pair[1].outcome != WAITING]
        dead = [(*message, verdict.error_class, verdict.cause) for message, verdict in judged if verdict.error_class]
        # A waiting message may date from before its topic was renamed.
        for topic, letters in groupby(dead, itemgetter(0)):
            await self.database.call_with_retry("core.store_dead_letters", topic, *columns(list(letters))[1:])

        for outcome, count in Counter(verdict.outcome for _, verdict in judged).items():
            MESSAGES.labels(self.topic, outcome).inc(count)
        for message, verdict in judged:
            fields = vars(verdict.message) if verdict.message else {}
            if verdict.cause or "attempt_id" in fields:
                (log.warning if verdict.cause else log.info)(
                    "dead letter" if verdict.error_class else "message",
                    topic=message.topic,
                    partition=message.kafka_partition,
                    offset=message.kafka_offset,
                    outcome=verdict.outcome,
                    cause=verdict.cause,
                    **{name: fields[name] for name in LOGGED_IDS if name in fields},
                )
