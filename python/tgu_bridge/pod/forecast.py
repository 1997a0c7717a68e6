"""The FORECAST job: asks when what remains of a request can be imaged, and stores the answer."""

from collections.abc import Sequence
from typing import Any

from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.services.opportunities import SEARCHES_AT_ONCE, Opportunities, Search

REPEATED = ("key", "lease", "time_start", "time_stop", "max_opportunities", "limits_hash", "remaining_km2")


def forecast_job(service: Opportunities) -> JobKind:
    async def work(claim: Row) -> dict[str, Any]:
        search = Search(
            area=claim.area,
            start=claim.time_start,
            stop=claim.time_stop,
            survey_type=claim.survey_type,
            max_roll_angle=claim.max_roll_angle,
            min_sun_elevation=claim.min_sun_elevation,
            resolution=claim.resolution,
            limit=claim.max_opportunities,
        )
        return {name: getattr(claim, name) for name in REPEATED} | {"opportunities": await service.search(search)}

    async def store(database: Database, results: Sequence[Result]) -> None:
        await database.call_with_retry("ops.store_forecasts", as_jsonb([result for _, result in results]))

    return JobKind("FORECAST", "ops.claim_forecasts", 2 * SEARCHES_AT_ONCE, work, store)
