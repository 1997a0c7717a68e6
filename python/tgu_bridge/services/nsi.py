"""NSI, the reference-data service that lists spacecraft."""

import structlog

from tgu_bridge.errors import BadInput
from tgu_bridge.services.fetching import Fetcher
from tgu_bridge.settings import NsiSettings
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import validate
from tgu_bridge.wire.platforms import PLATFORMS, Platform

log = structlog.get_logger()


class Nsi(Fetcher):
    def __init__(self, settings: NsiSettings) -> None:
        super().__init__("NSI", settings.nsi_headers, settings.fetch_timeout_seconds)
        self.settings = settings

    async def fetch(self) -> bytes:
        return await self.get(str(self.settings.nsi_url))

    def parse(self, body: bytes) -> list[Platform]:
        try:
            records = validate(PLATFORMS, read_json(body), self.settings.wire_timezone)
        except BadInput as error:
            raise BadInput(f"NSI's reply is malformed: {error}") from None
        platforms = [record for record in records if record.norad_id]
        if records and not platforms:
            raise BadInput("NSI's reply is malformed: no record has a noradId")
        if len(platforms) < len(records):
            log.warning("NSI records without a noradId are skipped", count=len(records) - len(platforms))
        return platforms
