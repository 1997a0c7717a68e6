"""Ballistics, the service that predicts passes."""

import asyncio
from datetime import datetime

from yarl import URL

from tgu_bridge.chain import Passes
from tgu_bridge.errors import BadInput
from tgu_bridge.services.fetching import Fetcher
from tgu_bridge.settings import BallisticsSettings
from tgu_bridge.wire.passes import parse_passes
from tgu_bridge.wire.times import zoneless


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

    def parse(self, body: bytes) -> Passes:
        try:
            return parse_passes(body, self.settings.wire_timezone, self.settings.pass_fields)
        except BadInput as error:
            raise BadInput(f"the reply from ballistics is malformed: {error}") from None
