"""The console's files, and one SQL function for each of its panels. They are no part of the published API."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

from fastapi import HTTPException, Query, Response

from tgu_bridge.http.known_names import ANY_QUERY
from tgu_bridge.http.routing import Db, Limit, json_response, new_router
from tgu_bridge.wire.models import WireTime

MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
LEAFLET = files("xstatic.pkg.leaflet") / "data"
FILES = {
    file.name: file
    for file in (*(files(__package__) / "static").iterdir(), LEAFLET / "leaflet.js", LEAFLET / "leaflet.css")
    if Path(file.name).suffix in MEDIA_TYPES
}
FILE_HEADERS = {
    # With the one policy of static/trust.js, the browser itself refuses to read any string as markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types default"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Search = Annotated[str, Query(max_length=200)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Hours = Annotated[int, Query(ge=1, le=168)]
Rows = Annotated[int, Query(ge=1, le=100)]

router = new_router("", "console")
router.include_in_schema = False


@router.get("/", openapi_extra=ANY_QUERY)
def page() -> Response:
    return static_file("index.html")


@router.get("/console/static/{name}")
def static_file(name: str) -> Response:
    if name not in FILES:
        raise HTTPException(404, "the console has no such file")
    return Response(FILES[name].read_bytes(), media_type=MEDIA_TYPES[Path(name).suffix], headers=FILE_HEADERS)


@router.get("/console/attention")
async def attention(database: Db, kind: Search = "", limit: Limit = 5, offset: Offset = 0) -> Response:
    return json_response(await database.value("ops.console_attention", kind, limit, offset))


@router.get("/console/fleet")
async def fleet(
    database: Db,
    search: Search = "",
    only: Literal["", "active", "attempt", "blocked", "held", "gap", "risk"] = "",
    start: WireTime | None = None,
    hours: Hours = 24,
    superseded: bool = False,
    rows: Rows = 10,
    offset: Offset = 0,
) -> Response:
    choice = (search, only, start, hours, superseded, rows, offset)
    return json_response(await database.value("ops.console_fleet", *choice))


@router.get("/console/stations")
async def station_rows(
    database: Db, start: WireTime | None = None, hours: Hours = 24, rows: Rows = 10, stations: Offset = 0
) -> Response:
    return json_response(await database.value("ops.console_stations", start, hours, rows, stations))


@router.get("/console/plans/{plan_id}")
async def plan(database: Db, plan_id: UUID) -> Response:
    return json_response(await database.value("ops.console_plan", plan_id))


@router.get("/console/map")
async def request_map(
    database: Db,
    bbox: Search = "-180,-90,180,90",
    search: Search = "",
    selected: UUID | None = None,
    limit: Limit = 200,
) -> Response:
    return json_response(await database.value("ops.console_map", bbox, search, selected, limit))


@router.get("/console/requests/{request_id}")
async def request(database: Db, request_id: UUID) -> Response:
    return json_response(await database.value("ops.console_request", request_id))
