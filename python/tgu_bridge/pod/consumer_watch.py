"""Measures a consumer's lag apart from its loop, and tells the database where its group stands."""

import asyncio
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import psycopg
import structlog

from tgu_bridge.db.connection import Database
from tgu_bridge.errors import UserError
from tgu_bridge.metrics import CONSUMER_LAG
from tgu_bridge.pod.topics import Inbound
from tgu_bridge.services.kafka import ClientThread
from tgu_bridge.services.kafka_lag import LagMeter, Position
from tgu_bridge.settings import KafkaSettings
from tgu_bridge.wire.text import clean_text

WATCH_SECONDS = 5

Loss = tuple[int, int, int]
"""A partition, and the first and last offset that were deleted unread."""

log = structlog.get_logger()


class ConsumerWatch:
    def __init__(
        self,
        inbound: Inbound,
        settings: KafkaSettings,
        database: Database,
        trouble: Callable[[], str | None],
    ) -> None:
        self.inbound = inbound
        self.settings = settings
        self.database = database
        self.trouble = trouble
        self.topic = inbound.topic(settings)
        self.lag = CONSUMER_LAG.labels(self.topic)
        self.lag.set(math.nan)
        self.emptied: set[Loss] = set()
        self.reported: set[Loss] = set()

    async def run(self) -> None:
        meter, thread = LagMeter(self.settings, self.topic, self.inbound.group(self.settings)), ClientThread()
        try:
            while True:
                # A report that fails is not repeated, so that the gauge goes on while the database is down.
                with suppress(psycopg.Error):
                    await self.look(meter, thread)
                await asyncio.sleep(WATCH_SECONDS)
        finally:
            thread.submit(meter.close)
            thread.shutdown(wait=False)

    async def look(self, meter: LagMeter, thread: ClientThread) -> None:
        try:
            positions = await thread.call(meter.measure)
        except UserError as error:
            self.lag.set(math.nan)
            await self.report({"": None}, str(error))
            return
        self.lag.set(sum(position.lag for position in positions))
        await self.report({place_of(p): p.lag for p in positions if p.lag}, self.trouble())

        # The consumer finds a loss at the next message, and these partitions have none. Seen twice, so that an offset
        # that is about to be committed is not taken for one.
        emptied = {(p.partition, p.committed, p.first - 1) for p in positions if 0 <= p.committed < p.first == p.end}
        await self.report_losses(emptied & self.emptied)
        self.emptied = emptied

    async def report(self, lags: Mapping[str, int | None], cause: str | None) -> None:
        await self.database.call(
            "ops.report_consumer",
            *(self.database.application_name, self.inbound.role, self.topic),
            *(list(lags), list(lags.values()), cause and clean_text(cause)),
        )

    async def report_losses(self, losses: Iterable[Loss]) -> None:
        for loss in set(losses) - self.reported:
            partition, first, last = loss
            log.error("messages were deleted unread", topic=self.topic, partition=partition, first=first, last=last)
            await self.database.call_with_retry("ops.report_lost_messages", self.topic, *loss)
            self.reported.add(loss)


def place_of(position: Position) -> str:
    return f"partition {position.partition}, " + (
        "its start" if position.committed < 0 else f"offset {position.committed}"
    )
