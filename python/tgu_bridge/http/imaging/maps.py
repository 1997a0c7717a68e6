"""Maps as GeoJSON. GIS programs do not follow `next`, so a map without a limit is streamed whole."""

import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Response
from fastapi.responses import StreamingResponse
from psycopg.types.json import Jsonb

from tgu_bridge.db.connection import Database
from tgu_bridge.http.imaging.inputs import CellMapQuery, RequestMapQuery
from tgu_bridge.http.imaging.outputs import GeoJsonResponse

OPENING = b'{"type":"FeatureCollection","features":'


async def map_response(
    database: Database, function: str, query: RequestMapQuery | CellMapQuery, page_size: int
) -> Response:
    """`function` returns one page: its features as a JSON array, and the key of the next."""

    asked = query.for_sql().obj | {"limit": query.limit or page_size}

    async def read_page(**place: str) -> Any:
        [page] = await database.call(function, Jsonb(asked | place))
        return page

    # The first page is read before the status is sent, so that a bad filter is still a 422.
    first = await read_page()
    if query.limit or first.next is None:
        return GeoJsonResponse(b'%b%b,"next":%b}' % (OPENING, first.features, json.dumps(first.next).encode()))

    async def all_pages() -> AsyncIterator[bytes]:
        page = first
        yield OPENING + page.features[:-1]
        while page.next is not None:
            page = await read_page(after=page.next)
            if features := page.features[1:-1]:
                yield b"," + features
        yield b'],"next":null}'

    return StreamingResponse(all_pages(), media_type=GeoJsonResponse.media_type)
