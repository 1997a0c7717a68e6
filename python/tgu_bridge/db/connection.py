"""Calls SQL functions. Each call is one statement and its own transaction, so none is open during outside I/O."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from functools import cache, partial
from typing import Any, Self, TypeVar

import psycopg
import structlog
from psycopg import sql
from psycopg.abc import AdaptContext
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import namedtuple_row
from psycopg.types.json import Jsonb
from psycopg_pool import AsyncConnectionPool, PoolTimeout
from pydantic_core import to_json

from tgu_bridge.db.arrays import ADAPTERS
from tgu_bridge.db.deadline import NoAnswer, deadline
from tgu_bridge.db.locks import current_limits, halves
from tgu_bridge.liveness import note_progress
from tgu_bridge.logs import describe

# Classes of SQLSTATE that blame the data. Any other error may pass, so the call is tried again.
REFUSALS = ("21", "22", "23", "54", "P0", "TG")
RETRY_SECONDS = (0, 0.1, 0.5, 1)
CONNECT_SECONDS = 5
TIMEOUT_SECONDS = 30

# Whatever the server's defaults are. pgmq needs standard strings, and the locking needs a new snapshot per statement.
# The last four let the server drop a vanished pod, with its locks, within half a minute.
SESSION_SETTINGS = """
    set standard_conforming_strings = on; set default_transaction_isolation = 'read committed';
    set timezone = 'UTC'; set extra_float_digits = 1; set array_nulls = on; set idle_session_timeout = 0;
    set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3;
    set tcp_user_timeout = 25000"""

T = TypeVar("T")
Row = Any
log = structlog.get_logger()


def connection_options(url: str, application_name: str) -> dict[str, Any]:
    """The URL's options over defaults that notice a vanished server within half a minute."""
    defaults = {
        "application_name": application_name,
        "connect_timeout": CONNECT_SECONDS,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 25_000,
    }
    # No prepared statements, for PgBouncer's sake. PL/pgSQL keeps the plans that matter.
    fixed = {"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8", "row_factory": namedtuple_row}
    return defaults | conninfo_to_dict(url) | fixed


async def set_up_session(connection: psycopg.AsyncConnection[Row]) -> None:
    """With SET, because PgBouncer refuses these as start-up options."""
    async with deadline(connection, CONNECT_SECONDS):
        await connection.execute(SESSION_SETTINGS)


def as_jsonb(value: object) -> Jsonb:
    """Models are written with their field names, which are the names that SQL uses."""
    return Jsonb(value, dumps=partial(to_json, by_alias=False))


def is_refusal(error: psycopg.Error) -> bool:
    return (error.sqlstate or "").startswith(REFUSALS) or isinstance(error, psycopg.DataError)


def cause_of(error: psycopg.Error) -> str:
    return error.diag.message_primary or describe(error)


@cache
def _statement(function: str, positional: int, names: tuple[str, ...]) -> bytes:
    arguments: list[sql.Composable] = [sql.Placeholder()] * positional
    arguments += [sql.SQL("{} => %s").format(sql.Identifier(name)) for name in names]
    name = sql.Identifier(*function.split("."))
    return sql.SQL("select * from {}({})").format(name, sql.SQL(", ").join(arguments)).as_bytes()


class Database:
    def __init__(
        self,
        url: str,
        application_name: str,
        size: int = 6,
        context: AdaptContext = ADAPTERS,
        timeout_seconds: float = TIMEOUT_SECONDS,
    ) -> None:
        self.application_name = application_name
        self.timeout_seconds = timeout_seconds
        self.failures: dict[str, str] = {}
        """The cause of the latest failure of each function that is being tried again."""
        # The pool's own back-off grows to minutes, so it gives up early and the next caller starts it afresh.
        self.pool = AsyncConnectionPool(
            kwargs=connection_options(url, application_name) | {"context": context},
            min_size=1,
            max_size=size,
            configure=set_up_session,
            timeout=CONNECT_SECONDS,
            reconnect_timeout=2,
            open=False,
        )

    async def __aenter__(self) -> Self:
        await self.pool.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.pool.close(timeout=1)

    @asynccontextmanager
    async def connection(self, seconds: float | None = None) -> AsyncIterator[psycopg.AsyncConnection[Row]]:
        """For at most `seconds`, or else the usual timeout."""
        note_progress(CONNECT_SECONDS)
        connection = await self.pool.getconn()
        try:
            async with deadline(connection, seconds or self.timeout_seconds):
                yield connection
        except psycopg.errors.ReadOnlySqlTransaction:
            # A session stays read-only after its database, or the address that it was opened at, has stopped being so.
            await connection.close()
            raise psycopg.OperationalError("the database is read-only") from None
        finally:
            broken = connection.closed
            await self.pool.putconn(connection)
            if broken:
                # What broke one has most likely broken the idle ones too.
                await self.pool.drain()

    async def call(self, function: str, /, *arguments: object, **named: object) -> list[Row]:
        """The function's rows. Results come in binary, so the server's DateStyle does not matter."""
        return await self.call_within(self.timeout_seconds, function, *arguments, **named)

    async def call_within(self, seconds: float, function: str, /, *arguments: object, **named: object) -> list[Row]:
        statement = _statement(function, len(arguments), tuple(named))
        limits = current_limits.get()
        async with self.connection(seconds) as connection:
            # A pipeline is one transaction and one round trip, so the limits end with the call, behind a pooler too.
            async with connection.pipeline() if limits else nullcontext():
                if limits:
                    await connection.execute(*limits.as_query())
                cursor = await connection.execute(statement, [*arguments, *named.values()], binary=True)
            return await cursor.fetchall()

    async def value(self, function: str, /, *arguments: object, **named: object) -> Any:
        return (await self.call(function, *arguments, **named))[0][0]

    async def call_with_retry(self, function: str, /, *arguments: object) -> list[Row]:
        """`call` until the database answers, for functions that are safe to repeat."""
        pauses, seconds = iter(RETRY_SECONDS), self.timeout_seconds
        while True:
            try:
                rows = await self.call_within(seconds, function, *arguments)
            except psycopg.Error as error:
                if is_refusal(error) or ((limits := current_limits.get()) and limits.explain(error)):
                    raise
                if isinstance(error, NoAnswer):
                    # The call may be merely slow, and must get through in the end.
                    seconds = min(2 * seconds, 8 * self.timeout_seconds)
                cause = "no connection" if isinstance(error, PoolTimeout) else cause_of(error)
                log.warning("database call failed; trying again", function=function, cause=cause)
                self.failures[function] = cause
            else:
                self.failures.pop(function, None)
                return rows
            await asyncio.sleep(next(pauses, RETRY_SECONDS[-1]))


async def isolate_refusals(
    items: Sequence[T], apply: Callable[[Sequence[T]], Awaitable[object]]
) -> list[tuple[T, psycopg.Error]]:
    """Apply a batch in order, halving it around any item that the database refuses. Returns those items."""
    if not items:
        return []
    try:
        await apply(items)
    except psycopg.Error as error:
        if not is_refusal(error):
            raise
        if len(items) == 1:
            return [(items[0], error)]
        return [refused for half in halves(items) for refused in await isolate_refusals(half, apply)]
    return []
