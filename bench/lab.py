"""The private services of a run: one PostgreSQL cluster for both sides, and Kafka for the keys that need it."""

import itertools
import os
import platform
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import asyncpg
import psycopg

from tgu_bridge.db.connection import Database
from tgu_sandbox.constellation import EPOCH
from tgu_sandbox.kafka import ApacheKafka
from tgu_sandbox.postgres import SUPERUSER, Cluster
from tgu_sandbox.schema import deploy_schema, install_clock

DEPLOYED = "deployed"
EMPTY = "template0"


@dataclass(frozen=True)
class Options:
    rounds: int
    scale: float
    elements: Path | None
    stations: Path | None


@dataclass(frozen=True)
class Db:
    """A throw-away database. `admin` prepares and checks, and is never timed."""

    cluster: Cluster
    name: str
    admin: asyncpg.Connection

    def url(self, role: str = SUPERUSER) -> str:
        return self.cluster.url(self.name, role)

    def bridge(self) -> Database:
        """The pod's own client, with the pod's rights."""
        return Database(self.url("tgu_bridge"), "bench")

    async def settle(self) -> None:
        await self.admin.execute("vacuum analyze")

    async def count(self, rows: str) -> int:
        return int(await self.admin.fetchval(f"select count(*) from {rows}"))


class Lab(AsyncExitStack):
    """Durability is PostgreSQL's default. Only the log is longer, so that no checkpoint falls on one side's round."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.numbers = itertools.count()

    async def __aenter__(self) -> Self:
        self.cluster = self.enter_context(Cluster(max_wal_size="16GB", checkpoint_timeout="1h"))
        try:
            deploy_schema(self.cluster, DEPLOYED)
            install_clock(self.cluster.url(DEPLOYED))
            with psycopg.connect(self.cluster.url(DEPLOYED)) as connection:
                connection.execute(Path(__file__).with_name("scenarios.sql").read_bytes())
            self.server = await asyncpg.connect(self.cluster.url("postgres"))
        except BaseException:
            await self.aclose()
            raise
        self.push_async_callback(self.server.close)
        self.hardware = hardware() | {"postgresql": await self.server.fetchval("show server_version")}
        return self

    def size(self, full: int) -> int:
        return max(round(full * self.options.scale), 1)

    @cached_property
    def kafka(self) -> ApacheKafka:
        return self.enter_context(ApacheKafka())

    @asynccontextmanager
    async def database(self, template: str = DEPLOYED) -> AsyncIterator[Db]:
        name = f"bench_{next(self.numbers)}"
        await self.server.execute(f"create database {name} template {template} owner tgu_owner")
        admin = await asyncpg.connect(self.cluster.url(name))
        try:
            yield Db(self.cluster, name, admin)
        finally:
            admin.terminate()
            await self.server.execute(f"drop database {name} with (force)")

    @asynccontextmanager
    async def product(self, spacecraft: int = 0) -> AsyncIterator[Db]:
        """Our schema, with a clock that runs from the built-in constellation's epoch."""
        async with self.database() as db:
            await db.admin.execute("select sandbox.set_clock($1, true)", EPOCH)
            await db.admin.execute("select bench.add_fleet($1)", spacecraft)
            yield db


def hardware() -> dict[str, Any]:
    cpu = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return {
        "cpu": cpu[0].partition(": ")[2] if cpu else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_gib": round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30),
        "load_at_start": os.getloadavg()[0],
        "python": platform.python_version(),
    }
