"""The /test/tgu routes, which do by hand what normally happens by itself. They are absent unless enabled."""

import time
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Path, Response

from tgu_bridge.http.planning import SpacecraftId
from tgu_bridge.http.problems import problem
from tgu_bridge.http.routing import Db, json_response, new_router
from tgu_bridge.pod.issuer import Issuer
from tgu_bridge.services.ballistics import Ballistics
from tgu_bridge.services.fetching import NotFoundError
from tgu_bridge.wire.messages import Decision
from tgu_bridge.wire.models import WireModel

UNUSABLE_DECISIONS = {"UNKNOWN_ATTEMPT": 404, "MISMATCH": 409}


class Issued(WireModel):
    spacecraft_id: str
    plan_id: UUID
    attempt_id: UUID
    status: str
    process_instance_key: str | None


class Decided(WireModel):
    outcome: str


def manual_router(issuer: Issuer, ballistics: Ballistics) -> APIRouter:
    router = new_router("/test/tgu", "test")

    @router.post("/spacecraft/{spacecraftId}/refresh-visibility", status_code=202, response_class=Response)
    async def refresh_visibility(database: Db, spacecraft_id: SpacecraftId) -> None:
        await database.call("tgu.request_refresh", spacecraft_id)

    @router.post("/spacecraft/{spacecraftId}/rebuild-plans", status_code=202, response_class=Response)
    async def rebuild_plans(database: Db, spacecraft_id: SpacecraftId) -> None:
        await database.call("tgu.request_rebuild", spacecraft_id)

    @router.post("/plans/{planId}/issue")
    async def issue(database: Db, plan_id: Annotated[UUID, Path(alias="planId")]) -> Issued:
        """Issue a spacecraft's earliest PLANNED plan now."""
        await issuer.zeebe.probe()
        claimed_at = time.monotonic()
        [result] = await issuer.start(await database.call("tgu.claim_plan", plan_id, issuer.pod_id), claimed_at)
        return Issued(**result)

    @router.post("/plan-decisions", response_model=Decided)
    async def decide(database: Db, decision: Decision) -> Response | Decided:
        outcome = await database.value("tgu.apply_decision", **decision.model_dump())
        if outcome in UNUSABLE_DECISIONS:
            return problem(UNUSABLE_DECISIONS[outcome], outcome, "attemptId")
        return Decided(outcome=outcome)

    @router.get("/external-points/{noradId}")
    async def external_points(database: Db, norad_id: Annotated[int, Path(alias="noradId", gt=0)]) -> Response:
        """What ballistics answers now. Nothing is stored."""
        [window] = await database.call("tgu.pass_window")
        try:
            body = await ballistics.fetch(norad_id, *window)
        except NotFoundError as error:
            return problem(404, str(error), "noradId")
        ballistics.parse(body)
        return json_response(body)

    return router
