"""What routes share: the database, JSON as the rest of the bridge reads it, and paging."""

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import nullcontext
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.exceptions import HTTPException
from fastapi.routing import APIRoute
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format
from pydantic import Field
from starlette.requests import ClientDisconnect

from tgu_bridge.db.connection import Database
from tgu_bridge.db.locks import limited
from tgu_bridge.errors import BadInput
from tgu_bridge.http.known_names import KnownNames
from tgu_bridge.http.problems import PROBLEM_RESPONSES
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import WireModel

LOCK_SECONDS = 3

Item = TypeVar("Item")


class Page(WireModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass it as `after` for the next page. Null on the last.")


class JsonAsIs(Loader):
    """The database's JSON is the response's body, so it is never parsed here."""

    format = Format.BINARY

    def load(self, data: Buffer) -> bytes:
        return bytes(data)


class WireRequest(Request):
    async def body(self) -> bytes:
        try:
            return await super().body()
        except ClientDisconnect:
            raise HTTPException(400, "body: the connection closed before its end") from None

    async def json(self) -> Any:
        if not hasattr(self, "parsed"):
            try:
                self.parsed = read_json(await self.body())
            except BadInput as error:
                raise HTTPException(400, f"body: {error}") from None
        return self.parsed


class WireRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        known = KnownNames(self)

        async def handle_wire_request(request: Request) -> Response:
            request = WireRequest(request.scope, request.receive)
            known.check_query(request.query_params)
            if await request.body():
                known.check_body(await request.json())
            return await handle(request)

        return handle_wire_request


def new_router(prefix: str, tag: str) -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=WireRoute, responses=PROBLEM_RESPONSES)


async def _database(request: Request) -> AsyncIterator[Database]:
    database: Database = request.app.state.database
    # Changes to one locked request must not use up the connections that all callers share.
    with nullcontext() if request.method == "GET" else limited(LOCK_SECONDS):
        yield database


async def _monitoring_database(request: Request) -> Database:
    database: Database = request.app.state.monitoring_database
    return database


Db = Annotated[Database, Depends(_database)]
MonitoringDb = Annotated[Database, Depends(_monitoring_database)]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items in one page.")]


def json_response(body: bytes, status: int = 200) -> Response:
    """For the value of a function that returns `json`."""
    return Response(body, status, media_type="application/json")
