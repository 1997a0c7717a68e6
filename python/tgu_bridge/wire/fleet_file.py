"""Reads a fleet file: stations with their antennas, and spacecraft with their passes."""

import gzip
import unicodedata
import zlib
from collections import Counter
from datetime import datetime, timedelta, tzinfo
from io import BytesIO
from typing import Any

from pydantic import Field

from tgu_bridge.chain import Network, Passes, Rules, Situation, Spacecraft, Station
from tgu_bridge.errors import BadInput
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import WireId, WireModel, WireTime, validate
from tgu_bridge.wire.passes import PassFields, read_passes
from tgu_bridge.wire.text import shown

MAX_FLEET_BYTES = 128 * 2**20
MAX_ANTENNAS = 1000
USUAL_TURNAROUND = timedelta(minutes=2)
"""As in tgu.set_station."""
_GZIP_MAGIC = b"\x1f\x8b"


class _Station(WireModel):
    id: WireId
    antennas: int = Field(ge=1, le=MAX_ANTENNAS)
    turnaround_seconds: float = Field(USUAL_TURNAROUND.total_seconds(), ge=0, le=3600)


class _Spacecraft(WireModel):
    id: WireId
    passes: Any
    priority: float = Field(1, ge=0.001, le=1000)


class _Fleet(WireModel):
    now: WireTime | None = None
    stations: list[_Station]
    spacecraft: list[_Spacecraft]


def parse_fleet(
    body: bytes, zone: tzinfo, fields: PassFields, *, now: datetime | None, present: datetime
) -> tuple[list[Spacecraft], Network]:
    """The fleet as of `now`, or else of the file's own time, or else of the present."""
    document = read_json(_unzipped(body))
    if not isinstance(document, dict):
        raise BadInput(f"expected a JSON object with stations and spacecraft, not {shown(document)}")
    file = validate(_Fleet, document, zone)
    for kind, ids in ("stations", [s.id for s in file.stations]), ("spacecraft", [s.id for s in file.spacecraft]):
        if repeated := [name for name, count in Counter(ids).items() if count > 1]:
            raise BadInput(f"{kind}: the id {shown(repeated[0])} is used more than once")

    fleet = []
    for index, spacecraft in enumerate(file.spacecraft):
        try:
            passes = read_passes(spacecraft.passes, zone, fields)
        except BadInput as error:
            raise BadInput(f"spacecraft[{index}].passes{'' if str(error).startswith('[') else ': '}{error}") from None
        situation = Situation(now or file.now or present, passes)
        fleet.append(Spacecraft(spacecraft.id, situation, Rules(priority=spacecraft.priority)))
    _refuse_misspelt_stations({s.id for s in file.stations}, fleet)
    return fleet, Network({s.id: Station(s.antennas, timedelta(seconds=s.turnaround_seconds)) for s in file.stations})


def _refuse_misspelt_stations(listed: set[str], fleet: list[Spacecraft]) -> None:
    """A station that is not listed has no limit, so a slip in a name would overbook it without a word."""
    by_letters = {_letters(name): name for name in sorted(listed)}
    for index, spacecraft in enumerate(fleet):
        for name in sorted(set(Passes.of(spacecraft.situation.passes).stations) - listed):
            if meant := by_letters.get(_letters(name)):
                raise BadInput(
                    f"spacecraft[{index}].passes: the station {name!a} is not listed, but {meant!a} is; "
                    "spell them alike, or list both"
                )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


def _unzipped(body: bytes) -> bytes:
    if body.startswith(_GZIP_MAGIC) and len(body) <= MAX_FLEET_BYTES:
        try:
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_FLEET_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"not a whole gzip file: {error}") from None
    if len(body) > MAX_FLEET_BYTES:
        raise BadInput(f"the fleet is larger than the limit of {MAX_FLEET_BYTES // 2**20} MiB")
    return body
