"""The /v1/requests routes."""

from typing import Annotated
from uuid import UUID

from fastapi import Path, Query, Response

from tgu_bridge.http.imaging.inputs import (
    CellPaging,
    NewRequest,
    NumberPaging,
    RequestChange,
    RequestMapQuery,
    RequestQuery,
)
from tgu_bridge.http.imaging.maps import map_response
from tgu_bridge.http.imaging.outputs import (
    FeatureCollection,
    GeoJsonResponse,
    Match,
    RequestCell,
    RequestDetail,
    RequestSummary,
    StatusChange,
)
from tgu_bridge.http.routing import Db, Page, json_response, new_router

RequestId = Annotated[UUID, Path(alias="id")]

router = new_router("/v1/requests", "imaging")


@router.post("", status_code=201, response_model=RequestDetail)
async def create_request(database: Db, request: NewRequest) -> Response:
    """Order imaging of an area."""
    return json_response(await database.value("imaging.api_create_request", request.for_sql()), 201)


@router.get("", response_model=Page[RequestSummary])
async def list_requests(database: Db, query: Annotated[RequestQuery, Query()]) -> Response:
    """Requests, newest first."""
    return json_response(await database.value("imaging.api_requests", query.for_sql()))


@router.get("/map", response_model=FeatureCollection[RequestSummary], response_class=GeoJsonResponse)
async def map_requests(database: Db, query: Annotated[RequestMapQuery, Query()]) -> Response:
    """The same list as GeoJSON, with each request's area."""
    return await map_response(database, "imaging.api_request_map", query, page_size=1000)


@router.get("/{id}", response_model=RequestDetail)
async def read_request(database: Db, request_id: RequestId) -> Response:
    """A request, what remains of it, and why routes were refused."""
    return json_response(await database.value("imaging.api_request", request_id))


@router.patch("/{id}", response_model=RequestDetail)
async def change_request(database: Db, request_id: RequestId, change: RequestChange) -> Response:
    """Change an open or expired request, which is then worked out again."""
    return json_response(await database.value("imaging.api_change_request", request_id, change.for_sql()))


@router.delete("/{id}", status_code=204, response_class=Response)
async def delete_request(database: Db, request_id: RequestId) -> None:
    """Cancel a request. It can still be read, as DELETED."""
    await database.call("imaging.delete_request", request_id)


@router.get("/{id}/matches", response_model=Page[Match])
async def list_matches(database: Db, request_id: RequestId, paging: Annotated[NumberPaging, Query()]) -> Response:
    """Each route that met the request and what it earned, in order of arrival."""
    return json_response(await database.value("imaging.api_matches", request_id, paging.for_sql()))


@router.get("/{id}/history", response_model=Page[StatusChange])
async def list_history(database: Db, request_id: RequestId, paging: Annotated[NumberPaging, Query()]) -> Response:
    """Each change of the request's status with its cause, oldest first."""
    return json_response(await database.value("imaging.api_history", request_id, paging.for_sql()))


@router.get("/{id}/cells", response_model=Page[RequestCell])
async def list_request_cells(database: Db, request_id: RequestId, paging: Annotated[CellPaging, Query()]) -> Response:
    """The grid cells that the request's area lies in."""
    return json_response(await database.value("imaging.api_request_cells", request_id, paging.for_sql()))
