"""The bodies of the three services' replies. Each function raises an HTTP error for a question that it refuses."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import numpy as np
import shapely
from aiohttp import web
from pydantic import ConfigDict, Field

from tgu_bridge.errors import BadInput
from tgu_bridge.wire import files
from tgu_bridge.wire.models import AnyCase, WireModel, WireTime, validate
from tgu_orbits.areas import parse_area
from tgu_orbits.opportunities import MAX_WINDOW, Forecaster, Search
from tgu_orbits.spacecraft import Integers, Spacecraft
from tgu_orbits.stations import Station

YEARS = range(1957, 2200)
MAX_BODY_MEBIBYTES = 32
MAX_SEARCHES = 200
MAX_OPPORTUNITIES = 1000  # of one search
# Work is spacecraft by days by separate parts of areas. A heavy search must come alone, so that it delays no other.
MAX_WORK = 2_000_000
MAX_SHARED_WORK = 200_000


def platforms(spacecraft: Iterable[Spacecraft], forecaster: Forecaster) -> str:
    return json.dumps(
        [
            {
                "noradId": craft.norad_id,
                "id": craft.norad_id,
                "businessKey": f"NORAD-{craft.norad_id}",
                "name": craft.name,
                "status": "ACTIVE",
                "mission": next((sensor.survey_type for sensor in forecaster.sensors.get(craft.norad_id, ())), None),
                "validFrom": None,
                "validTo": None,
            }
            for craft in spacecraft
        ]
    )


def asked_passes(request: web.Request, fleet: Mapping[int, Spacecraft]) -> tuple[Spacecraft, datetime, datetime]:
    if (craft := fleet.get(norad_id := int(request.match_info["norad_id"]))) is None:
        raise web.HTTPNotFound(text=f"no elements for noradId {norad_id}")
    start, stop = _time(request, "timeStart"), _time(request, "timeStop")
    if not timedelta(0) < stop - start <= MAX_WINDOW:
        raise web.HTTPBadRequest(text=f"timeStop must be after timeStart, by at most {MAX_WINDOW.days} days")
    return craft, start, stop


def _time(request: web.Request, name: str) -> datetime:
    with suppress(KeyError, ValueError):
        time = datetime.fromisoformat(request.query[name])
        if time.year in YEARS:
            return time if time.tzinfo else time.replace(tzinfo=UTC)
    raise web.HTTPBadRequest(text=f"{name} must be a time like 2026-03-01T09:30:00, from {YEARS[0]} to {YEARS[-1]}")


def passes(table: Integers, stations: Sequence[Station]) -> str:
    """From `PassPredictor.table`."""
    ids = {index: json.dumps(stations[index].id) for index in np.unique(table[:, 0]).tolist()}
    times = np.datetime_as_string(table[:, 1:].astype("datetime64[s]"), timezone="UTC").tolist()
    items = (
        f'{{"stationId":{ids[station]},"startTime":"{rises}","endTime":"{sets}"}}'
        for station, (rises, sets) in zip(table[:, 0].tolist(), times, strict=True)
    )
    return f"[{','.join(items)}]"


class _Question(WireModel):
    model_config = ConfigDict(extra="forbid")

    area: Any
    start: WireTime = Field(alias="from")
    stop: WireTime = Field(alias="to")
    survey_type: Annotated[Literal["OPTICS", "RSA"] | None, AnyCase] = None
    max_off_nadir: Annotated[float | None, Field(ge=0, le=90)] = None
    max_roll_angle: Annotated[float | None, Field(ge=0, le=90)] = None
    min_sun_elevation: Annotated[float | None, Field(ge=-90, le=90)] = None
    resolution: Annotated[float | None, Field(gt=0)] = None
    limit: Annotated[int, Field(ge=1, le=MAX_OPPORTUNITIES)] = MAX_OPPORTUNITIES


def opportunities(body: bytes, forecaster: Forecaster) -> str:
    """A list of searches gets a list of answers. A bad search gets an error, and spoils no other."""
    if not forecaster.fleet:
        raise web.HTTPNotImplemented(text="no spacecraft has a sensor; start tgu-orbits with --sensors")
    try:
        questions = files.parse_json(files.decode(body, MAX_BODY_MEBIBYTES))
    except ValueError as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    if not isinstance(questions, list) or len(questions) > MAX_SEARCHES:
        raise web.HTTPBadRequest(text=f"expected a list of up to {MAX_SEARCHES} searches")

    answers: list[dict[str, Any]] = [{} for _ in questions]
    searches: dict[int, Search] = {}
    work = 0
    for index, question in enumerate(questions):
        try:
            asked = validate(_Question, question)
            search = Search(parse_area(asked.area), **asked.model_dump(exclude={"area"}))
            if (cost := _work(search, forecaster)) > MAX_WORK:
                raise ValueError("the area has too many separate parts for this fleet and window; shorten the window")
        except (BadInput, ValueError) as error:
            answers[index] = {"error": str(error)}
        else:
            searches[index], work = search, work + cost
    if work > MAX_SHARED_WORK and len(searches) > 1:
        raise web.HTTPRequestEntityTooLarge(
            MAX_SHARED_WORK, work, text="too much work for one request; send fewer searches"
        )

    for index, found in zip(searches, forecaster.find(list(searches.values())), strict=True):
        answers[index] = {"opportunities": [opportunity.as_json() for opportunity in found]}
    return json.dumps(answers, separators=(",", ":"))


def _work(search: Search, forecaster: Forecaster) -> int:
    days = (search.stop - search.start).days + 1
    return len(forecaster.fleet) * days * int(shapely.get_num_geometries(search.area))
