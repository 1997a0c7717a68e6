"""The read-only planning routes."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Depends, Path, Query, Response

from tgu_bridge.http.routing import Db, Limit, Page, json_response, new_router
from tgu_bridge.wire.models import AnyCase, WireId, WireModel, WireTime

PlanStatus = Literal[
    "PLANNED", "ISSUING", "WAITING_DECISION", "START_AMBIGUOUS", "ACCEPTED", "REJECTED", "SUPERSEDED", "EXPIRED"
]
SpacecraftId = Annotated[WireId, Path(alias="spacecraftId")]
SpacecraftFilter = Annotated[WireId | None, Query(alias="spacecraftId")]
StationFilter = Annotated[WireId | None, Query(alias="kppId")]

router = new_router("/api", "planning")


class Attempt(WireModel):
    attempt_id: UUID
    attempt_no: int
    status: Literal["STARTING", "STARTED", "AMBIGUOUS", "ACCEPTED", "REJECTED", "FAILED"]
    process_instance_key: str | None
    reason: str | None


class Plan(WireModel):
    plan_id: UUID
    spacecraft_id: str
    start_time: datetime
    end_time: datetime
    kpp_id: str
    contact_start_time: datetime
    contact_end_time: datetime
    status: PlanStatus
    accepted_at: datetime | None
    superseded_by_plan_id: UUID | None
    latest_attempt: Attempt | None


class Platform(WireModel):
    spacecraft_id: str
    norad_id: int
    id: str | None
    business_key: str | None
    name: str | None
    status: str | None
    mission: str | None
    valid_from: datetime | None
    valid_to: datetime | None
    active: bool


async def plan_filter(
    status: Annotated[list[Annotated[PlanStatus, AnyCase]] | None, Query(description="Repeat it for several.")] = None,
    from_: Annotated[WireTime | None, Query(alias="from", description="Plans that end after this.")] = None,
    to: Annotated[WireTime | None, Query(description="Plans that start before this.")] = None,
    limit: Limit = 100,
    after: UUID | None = None,
    kpp_id: StationFilter = None,
) -> tuple[object, ...]:
    return status, from_, to, limit, after, kpp_id


PlanFilter = Annotated[tuple[object, ...], Depends(plan_filter)]


@router.get("/plans", response_model=Page[Plan])
async def list_plans(database: Db, wanted: PlanFilter, spacecraft_id: SpacecraftFilter = None) -> Response:
    """Plans, by spacecraft and then by start."""
    return json_response(await database.value("tgu.list_plans", spacecraft_id, *wanted))


@router.get("/plans/{spacecraftId}", response_model=Page[Plan])
async def list_plans_of_spacecraft(database: Db, spacecraft_id: SpacecraftId, wanted: PlanFilter) -> Response:
    """One spacecraft's plans, by start."""
    return json_response(await database.value("tgu.list_plans", spacecraft_id, *wanted))


@router.get("/platforms", response_model=Page[Platform])
async def list_platforms(
    database: Db, active: bool = True, limit: Limit = 100, after: WireId | None = None
) -> Response:
    """The spacecraft that NSI allowed at the last sync; with `active=false`, those that it no longer does."""
    return json_response(await database.value("tgu.list_platforms", active, limit, after))
