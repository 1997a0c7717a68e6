"""The contacts of current and coming plans: as JSON pages, and whole as a table or a calendar."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse

from tgu_bridge.http import contact_files
from tgu_bridge.http.planning import PlanStatus, SpacecraftFilter, StationFilter
from tgu_bridge.http.routing import Db, Limit, Page, new_router
from tgu_bridge.wire.models import WireModel, WireTime

router = new_router("/api", "planning")


class Contact(WireModel):
    kpp_id: str
    contact_start_time: datetime
    contact_end_time: datetime
    spacecraft_id: str
    spacecraft_name: str | None
    status: PlanStatus
    plan_id: UUID


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


class CalendarResponse(StreamingResponse):
    media_type = "text/calendar"


async def contact_filter(
    spacecraft_id: SpacecraftFilter = None,
    kpp_id: StationFilter = None,
    from_: Annotated[WireTime | None, Query(alias="from", description="Contacts that end after this.")] = None,
    to: Annotated[WireTime | None, Query(description="Contacts that start before this.")] = None,
) -> tuple[object, ...]:
    return spacecraft_id, kpp_id, from_, to


ContactFilter = Annotated[tuple[object, ...], Depends(contact_filter)]


async def in_turns(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Yields to the pod's other work after each chunk, so that a long file delays no due plan."""
    for chunk in chunks:
        yield chunk
        await asyncio.sleep(0)


@router.get("/contacts")
async def list_contacts(
    database: Db, wanted: ContactFilter, limit: Limit = 100, after: UUID | None = None
) -> Page[Contact]:
    """Contacts, by start."""
    rows = await database.call("tgu.find_contacts", *wanted, limit + 1, after)
    items = [Contact(**contact_files.fields(row)) for row in rows[:limit]]
    return Page(items=items, next=str(items[-1].plan_id) if len(rows) > limit else None)


@router.get("/contacts.csv", response_class=CsvResponse)
async def contacts_as_table(database: Db, wanted: ContactFilter) -> CsvResponse:
    """Every matching contact, for a spreadsheet."""
    return CsvResponse(in_turns(contact_files.as_csv(await database.call("tgu.find_contacts", *wanted))))


@router.get("/contacts.ics", response_class=CalendarResponse)
async def contacts_as_calendar(database: Db, wanted: ContactFilter) -> CalendarResponse:
    """Every matching contact, for a calendar to subscribe to."""
    return CalendarResponse(in_turns(contact_files.as_calendar(await database.call("tgu.find_contacts", *wanted))))
