"""The database's gauges, as every pod's /metrics shows them."""

import asyncio
from collections.abc import Sequence

import psycopg
import structlog
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tgu_bridge.db.connection import Database, Row, cause_of

WAIT_SECONDS = 4
"""Well inside Prometheus's default scrape timeout of ten seconds."""

log = structlog.get_logger()


class Reading(Collector):
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows

    def collect(self) -> list[GaugeMetricFamily]:
        families: dict[str, GaugeMetricFamily] = {}
        for row in self.rows:
            family = families.setdefault(row.name, GaugeMetricFamily(row.name, row.help, labels=row.labels))
            family.add_metric(row.label_values, row.value)
        up = GaugeMetricFamily("tgu_database_up", "Whether the database gave its gauges in time.", bool(self.rows))
        return [up, *families.values()]


class DatabaseGauges:
    """Scrapes that overlap share one query: /metrics needs no token, so it must never take the whole pool."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.asking: asyncio.Task[list[Row]] | None = None

    async def read(self) -> Reading:
        if self.asking is None or self.asking.done():
            self.asking = asyncio.create_task(self.ask())
        done, _ = await asyncio.wait([self.asking], timeout=WAIT_SECONDS)
        return Reading(done.pop().result() if done else [])

    async def ask(self) -> list[Row]:
        try:
            return await self.database.call("ops.metrics")
        except psycopg.Error as error:
            log.warning("the database gave no gauges", cause=cause_of(error))
            return []
