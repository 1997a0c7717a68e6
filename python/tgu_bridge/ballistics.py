"""Ballistics, the service that predicts passes, and the REFRESH job that reads it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from yarl import URL

from tgu_bridge.chain import Pass
from tgu_bridge.database import Database, Row, as_jsonb
from tgu_bridge.fetching import Fetcher
from tgu_bridge.jobs import JobKind, Result
from tgu_bridge.passes import parse_passes
from tgu_bridge.settings import BallisticsSettings
from tgu_bridge.wire import BadInput, zoneless

JOBS_PER_CONNECTION = 4
"""Claimed ahead, so that a connection does not idle while results are stored."""


class Ballistics(Fetcher):
    def __init__(self, settings: BallisticsSettings) -> None:
        super().__init__("ballistics", settings.ballistics_headers, settings.fetch_timeout_seconds)
        self.settings = settings
        self.base_url = URL(str(settings.ballistics_url))
        self.connections = asyncio.Semaphore(settings.ballistics_concurrency)

    async def fetch(self, norad_id: int, start: datetime, stop: datetime) -> bytes:
        zone = self.settings.wire_timezone
        url = self.base_url.joinpath(f"api/satellites/{norad_id}/rva").with_query(self.base_url.query)
        async with self.connections:
            return await self.get(str(url), {"timeStart": zoneless(start, zone), "timeStop": zoneless(stop, zone)})

    def parse(self, body: bytes) -> list[Pass]:
        try:
            return parse_passes(body, self.settings.wire_timezone, self.settings.pass_fields)
        except BadInput as error:
            raise BadInput(f"the reply from ballistics is malformed: {error}") from None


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
        await database.insist("tgu.store_passes", as_jsonb([passes for _, passes in results]))

    capacity = ballistics.settings.ballistics_concurrency * JOBS_PER_CONNECTION
    return JobKind("REFRESH", "tgu.claim_refreshes", capacity, work, store)
