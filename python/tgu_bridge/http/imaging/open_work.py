"""The /v1/open-work routes."""

from typing import Annotated

from fastapi import Query, Response

from tgu_bridge.http.imaging.inputs import WorkQuery
from tgu_bridge.http.imaging.outputs import GeoJsonResponse, OpenWork
from tgu_bridge.http.routing import Db, new_router

router = new_router("/v1/open-work", "imaging")


@router.get("", response_model=OpenWork, response_class=GeoJsonResponse)
async def read_open_work(database: Db, query: Annotated[WorkQuery, Query()]) -> Response:
    """The open requests with ground left in a corridor, most important first, each with that ground."""
    return GeoJsonResponse(await database.value("imaging.api_open_work", query.for_sql()))


@router.post("", response_model=OpenWork, response_class=GeoJsonResponse)
async def search_open_work(database: Db, query: WorkQuery) -> Response:
    """The same, for a corridor that is too long for a URL."""
    return await read_open_work(database, query)
