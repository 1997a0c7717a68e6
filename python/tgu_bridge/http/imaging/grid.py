"""The /v1/cells and /v1/grid routes."""

from typing import Annotated

from fastapi import Query, Response

from tgu_bridge.http.imaging.inputs import CellMapQuery, CellQuery, GridChange
from tgu_bridge.http.imaging.maps import map_response
from tgu_bridge.http.imaging.outputs import FeatureCollection, GeoJsonResponse, GridSettings, PriorityCell
from tgu_bridge.http.routing import Db, Page, json_response, new_router

REBUILD_SECONDS = 600
"""A rebuild reads every open request, so it may outlast the usual timeout."""

router = new_router("/v1", "grid")


@router.get("/cells", response_model=Page[PriorityCell])
async def list_cells(database: Db, query: Annotated[CellQuery, Query()]) -> Response:
    """The cells that open requests lie in, row by row from the south-west."""
    return json_response(await database.value("imaging.api_cells", query.for_sql()))


@router.get("/cells/priority-map", response_model=FeatureCollection[PriorityCell], response_class=GeoJsonResponse)
async def map_cells(database: Db, query: Annotated[CellMapQuery, Query()]) -> Response:
    """The same cells as GeoJSON."""
    return await map_response(database, "imaging.api_priority_map", query, page_size=20_000)


@router.get("/grid/settings", response_model=GridSettings)
async def read_grid_settings(database: Db) -> Response:
    """The cell size that is set, and the one in force."""
    return json_response(await database.value("imaging.api_grid_settings"))


@router.put("/grid/settings", response_model=GridSettings)
async def set_grid_settings(database: Db, change: GridChange) -> Response:
    """Set the cell size for the next rebuild."""
    return json_response(await database.value("imaging.api_set_grid_settings", change.for_sql()))


@router.post("/grid/rebuild", response_model=GridSettings)
async def rebuild_grid(database: Db) -> Response:
    """Lay the open requests on a grid of the set size, and answer when it is in force. A second at once is a 409."""
    [(settings,)] = await database.call_within(REBUILD_SECONDS, "imaging.api_rebuild_grid")
    return json_response(settings)
