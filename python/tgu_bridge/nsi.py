"""NSI, the reference-data service that lists spacecraft, and the SYNC job that reads it."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from tgu_bridge.database import Database, Row, as_jsonb
from tgu_bridge.fetching import Fetcher
from tgu_bridge.jobs import JobKind, Result
from tgu_bridge.settings import NsiSettings
from tgu_bridge.wire import BadInput, CleanText, ValidityTime, WireId, WireModel, read_id, read_json, validate

MAX_PLATFORMS = 200_000

NoradId = Annotated[int, Field(gt=0, lt=10**9), BeforeValidator(read_id)]
# A column is sized for people to read, and no name is worth failing a whole fleet's sync for.
Label = Annotated[CleanText, AfterValidator(lambda text: text[:1024])]


class Platform(WireModel):
    norad_id: NoradId
    nsi_id: WireId | None = Field(None, alias="id")
    business_key: WireId | None = None
    name: Label | None = None
    status: Label | None = None
    mission: Label | None = None
    valid_from: ValidityTime | None = None
    valid_to: ValidityTime | None = None


PLATFORMS = TypeAdapter(Annotated[list[Platform], Field(max_length=MAX_PLATFORMS, fail_fast=True)])


class Nsi(Fetcher):
    def __init__(self, settings: NsiSettings) -> None:
        super().__init__("NSI", settings.nsi_headers, settings.fetch_timeout_seconds)
        self.settings = settings

    async def fetch(self) -> bytes:
        return await self.get(str(self.settings.nsi_url))

    def parse(self, body: bytes) -> list[Platform]:
        try:
            return validate(PLATFORMS, read_json(body), self.settings.wire_timezone)
        except BadInput as error:
            raise BadInput(f"NSI's reply is malformed: {error}") from None


def sync_job(nsi: Nsi) -> JobKind:
    async def work(_: Row) -> list[Platform]:
        return nsi.parse(await nsi.fetch())

    async def store(database: Database, results: Sequence[Result]) -> None:
        for claim, platforms in results:
            await database.insist("tgu.apply_fleet", claim.lease, as_jsonb(platforms))

    return JobKind("SYNC", "tgu.claim_syncs", 1, work, store)
