"""The database as a command uses it: one connection, and a failure is an answer instead of a reason to wait."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Self, TypeVar

import psycopg

from tgu_bridge.db.arrays import ADAPTERS
from tgu_bridge.db.compatibility import schema_problem
from tgu_bridge.db.connection import CONNECT_SECONDS, Database, Row, cause_of, connection_options
from tgu_bridge.db.deadline import deadline
from tgu_bridge.errors import UserError
from tgu_bridge.settings import DatabaseSettings, load
from tgu_bridge.wire.text import printable

APPLICATION_NAME = "tgu"
STATEMENT_SECONDS = 30

T = TypeVar("T")


async def connect(url: str) -> psycopg.AsyncConnection[Row]:
    try:
        return await psycopg.AsyncConnection.connect(**connection_options(url, APPLICATION_NAME), context=ADAPTERS)
    except psycopg.Error as error:
        raise UserError(f"the database is out of reach: {cause_of(error)}") from None


def explained(error: psycopg.Error) -> str:
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        return f"{cause_of(error)}: the login in TGU_DATABASE_URL lacks a role; see docs/sql-reference.md"
    return printable(cause_of(error))


class Session(Database):
    def __init__(self, url: str) -> None:
        self.url = url
        self.timeout_seconds = STATEMENT_SECONDS + CONNECT_SECONDS  # the server's own limit comes first

    async def __aenter__(self) -> Self:
        self.only_connection = await connect(self.url)
        await self.only_connection.set_isolation_level(psycopg.IsolationLevel.READ_COMMITTED)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.only_connection.close()

    @asynccontextmanager
    async def connection(self, seconds: float | None = None) -> AsyncIterator[psycopg.AsyncConnection[Row]]:
        """In a transaction, which calls made inside it join. Settings are local, or a pooler would keep them."""
        limit = deadline(self.only_connection, seconds) if seconds else nullcontext()
        async with limit, self.only_connection.transaction():
            await self.only_connection.execute(
                f"set local statement_timeout = '{STATEMENT_SECONDS}s'; set local standard_conforming_strings = on"
            )
            yield self.only_connection

    async def call_with_retry(self, function: str, /, *arguments: object) -> list[Row]:
        return await self.call(function, *arguments)

    async def require_schema(self) -> None:
        if problem := await schema_problem(self):
            raise UserError(problem)


def in_session(work: Callable[[Session], Awaitable[T]]) -> T:
    """Runs a command's work on the database at TGU_DATABASE_URL. Whatever goes wrong there is one line."""

    async def run() -> T:
        async with Session(load(DatabaseSettings).database_url.get_secret_value()) as session:
            await session.require_schema()
            return await work(session)

    try:
        return asyncio.run(run())
    except psycopg.Error as error:
        raise UserError(explained(error)) from None
