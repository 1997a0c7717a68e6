"""The REFRESH job: reads a spacecraft's passes from ballistics and stores them."""

from collections.abc import Sequence
from typing import Any

from tgu_bridge.chain import Pass
from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.services.ballistics import Ballistics

JOBS_PER_CONNECTION = 4
"""Claimed ahead, so that a connection does not idle while results are stored."""


def fetched_passes(claim: Row, body: bytes, passes: Sequence[Pass]) -> dict[str, Any]:
    """A tgu.fetched_passes."""
    return {
        "key": claim.key,
        "lease": claim.lease,
        "norad_id": claim.norad_id,
        "payload": body.decode(),
        "kpp_ids": [window.station for window in passes],
        "starts": [window.start for window in passes],
        "ends": [window.end for window in passes],
    }


def refresh_job(ballistics: Ballistics) -> JobKind:
    async def work(claim: Row) -> dict[str, Any]:
        body = await ballistics.fetch(claim.norad_id, claim.time_start, claim.time_stop)
        return fetched_passes(claim, body, ballistics.parse(body))

    async def store(database: Database, results: Sequence[Result]) -> None:
        await database.call_with_retry("tgu.store_passes", as_jsonb([passes for _, passes in results]))

    capacity = ballistics.settings.ballistics_concurrency * JOBS_PER_CONNECTION
    return JobKind("REFRESH", "tgu.claim_refreshes", capacity, work, store)
