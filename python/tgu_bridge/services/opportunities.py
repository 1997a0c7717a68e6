"""The opportunities service, which says when areas can be imaged. `tgu-orbits serve` is one."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError
from yarl import URL

from tgu_bridge.errors import BadInput
from tgu_bridge.services.fetching import Fetcher, FetchError, StatusError
from tgu_bridge.settings import OpportunitiesSettings
from tgu_bridge.wire.models import WireModel, first_problem
from tgu_bridge.wire.text import printable

SEARCHES_AT_ONCE = 25  # so that reading a reply holds the event loop for a few milliseconds at most
TOO_LARGE, NO_SENSORS = 413, 501


class Search(WireModel):
    """`area` is WKT or GeoJSON, of any dimension. The window may last 62 days, and `limit` be 1,000."""

    area: str | dict[str, Any]
    start: datetime = Field(alias="from")
    stop: datetime = Field(alias="to")
    survey_type: str | None = None
    max_roll_angle: float | None = None
    min_sun_elevation: float | None = None
    resolution: float | None = None
    limit: int | None = None


class Opportunity(WireModel):
    spacecraft_id: Annotated[str, Field(min_length=1, max_length=255, coerce_numbers_to_str=True)]
    start_time: AwareDatetime
    end_time: AwareDatetime
    best_time: AwareDatetime
    off_nadir: Annotated[float, Field(ge=0, le=90)]
    sun_elevation: Annotated[float, Field(ge=-90, le=90)]
    reachable_percent: Annotated[float, Field(ge=0, le=100)]


class _Found(WireModel):
    opportunities: list[Opportunity]


class _Refused(WireModel):
    error: str


_SEARCHES = TypeAdapter(list[Search])
_ANSWERS = TypeAdapter(list[Annotated[_Found | _Refused, Field(union_mode="left_to_right")]])

Answer = asyncio.Future[list[Opportunity]]


class Opportunities(Fetcher):
    """Searches that are made together travel together, one request after another."""

    def __init__(self, settings: OpportunitiesSettings) -> None:
        super().__init__("the opportunities service", settings.opportunities_headers, settings.fetch_timeout_seconds)
        base = URL(str(settings.opportunities_url))
        self.url = str(base.joinpath("api/opportunities").with_query(base.query))
        self._waiting: list[tuple[Search, Answer]] = []
        self._sender: asyncio.Task[None] | None = None

    async def __aexit__(self, *error: object) -> None:
        if self._sender:
            self._sender.cancel()
        await super().__aexit__(*error)

    async def search(self, search: Search) -> list[Opportunity]:
        """In order of start. Raises BadInput if the service refuses this search, and FetchError if it fails."""
        answer: Answer = asyncio.get_running_loop().create_future()
        self._waiting.append((search, answer))
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_waiting())
        return await answer

    async def _send_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:SEARCHES_AT_ONCE], self._waiting[SEARCHES_AT_ONCE:]
            try:
                results = await self._ask([search for search, _ in batch])
            except Exception as error:  # whatever it is, those who wait must hear of it
                results = [error] * len(batch)
            for (_, answer), result in zip(batch, results, strict=True):
                if not answer.done():
                    answer.set_exception(result) if isinstance(result, Exception) else answer.set_result(result)

    async def _ask(self, searches: list[Search]) -> Sequence[list[Opportunity] | Exception]:
        body = _SEARCHES.dump_json(searches, by_alias=True, exclude_none=True)
        try:
            reply = await self.request("POST", self.url, data=body, headers={"Content-Type": "application/json"})
            answers = _ANSWERS.validate_json(reply)
        except ValidationError as error:
            raise FetchError(f"the reply from {self.service} is malformed: {first_problem(error)}") from None
        except StatusError as error:
            if error.status == NO_SENSORS:
                raise FetchError(f"{self.service} knows of no sensor; start tgu-orbits with --sensors") from None
            if error.status != TOO_LARGE:
                raise
            if not (half := len(searches) // 2):
                return [BadInput(f"the area is too large for {self.service}")]
            return [*await self._ask(searches[:half]), *await self._ask(searches[half:])]
        if len(answers) != len(searches):
            raise FetchError(f"{self.service} gave {len(answers)} answers to {len(searches)} searches")
        return [
            sorted(answer.opportunities, key=lambda found: found.start_time)
            if isinstance(answer, _Found)
            else BadInput(f"{self.service} refused the search: {printable(answer.error[:500])}")
            for answer in answers
        ]
