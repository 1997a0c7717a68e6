"""Reads a ballistics payload into tidy passes."""

from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from tgu_bridge.chain import Passes
from tgu_bridge.chain.moments import Moments, to_time
from tgu_bridge.errors import BadInput
from tgu_bridge.wire.json_text import MAX_NESTING, read_json
from tgu_bridge.wire.text import read_id, shown
from tgu_bridge.wire.times import iso_utc, read_moments

# A polar orbiter makes about 5,000 passes over 36 stations in 30 days.
MAX_PASSES = 100_000
MAX_PAYLOAD_BYTES = 16 * 2**20

T = TypeVar("T")


class PassFields(NamedTuple):
    """What the ballistics service calls the fields of a pass."""

    station: str = "stationId"
    start: str = "startTime"
    end: str = "endTime"


def parse_passes(body: bytes, zone: tzinfo, fields: PassFields = PassFields()) -> Passes:  # noqa: B008
    """No pass is empty, and those of one station do not overlap."""
    if len(body) > MAX_PAYLOAD_BYTES:
        raise BadInput(f"the payload is larger than the limit of {MAX_PAYLOAD_BYTES // 2**20} MiB")
    # The usual reply takes a third of the time with a typed decoder. `read_passes` takes any, and names each fault.
    with suppress(ValueError, RecursionError):
        # Given bytes, the decoder would not notice invalid UTF-8 in a field that it skips.
        items = _usual_decoder(fields).decode(body.decode())
        is_shallow = body.count(b"{") + body.count(b"[") < len(items) + MAX_NESTING
        if is_shallow and len(items) <= MAX_PASSES:
            times = read_moments([item.start for item in items] + [item.end for item in items], zone)
            return _tidy(_read_stations([item.station for item in items]), times[: len(items)], times[len(items) :])
    return read_passes(read_json(body), zone, fields)


@cache
def _usual_decoder(fields: PassFields) -> msgspec.json.Decoder[Any]:
    types: list[tuple[str, Any]] = [("station", str | int), ("start", str), ("end", str)]
    usual_pass = msgspec.defstruct("UsualPass", types, rename=fields._asdict(), gc=False)
    return msgspec.json.Decoder(list[usual_pass])  # type: ignore[valid-type]


def read_passes(items: object, zone: tzinfo, fields: PassFields) -> Passes:
    """As `parse_passes`, from JSON that is parsed already."""
    if not isinstance(items, list):
        raise BadInput(f"expected a JSON list of passes, not {shown(items)}")
    if len(items) > MAX_PASSES:
        raise BadInput(f"{len(items):,} passes are more than the limit of {MAX_PASSES:,}")
    times = partial(read_moments, zone=zone)
    stations = _column(items, fields.station, _read_stations)
    return _tidy(stations, _column(items, fields.start, times), _column(items, fields.end, times))


def _column(items: list[Any], field: str, read: Callable[[list[Any]], T]) -> T:
    """One field of every item. Only when that fails are they read one by one, to name the first at fault."""
    try:
        return read([item[field] for item in items])
    except (KeyError, TypeError, ValueError):
        for index, item in enumerate(items):
            if not isinstance(item, dict):
                raise BadInput(f"[{index}]: expected a pass as a JSON object, not {shown(item)}") from None
            if field not in item:
                raise BadInput(f"[{index}].{field}: missing; the pass has {shown(list(item))}") from None
            try:
                read([item[field]])
            except ValueError as error:
                raise BadInput(f"[{index}].{field}: {error}") from None
        raise


def _read_stations(values: list[Any]) -> list[str]:
    """A few stations repeat through the whole list, so each is checked once."""
    if set(map(type, values)) not in ({str}, {int}):  # 1 and true would be one key
        return list(map(read_id, values))
    ids = {value: read_id(value) for value in set(values)}
    return list(map(ids.__getitem__, values))


def _tidy(stations: list[str], starts: Moments, ends: Moments) -> Passes:
    """Merges the passes of a station that overlap, drops those of no length, and sorts the rest."""
    if len(backwards := (starts > ends).nonzero()[0]):
        start, end = (iso_utc(to_time(int(times[backwards[0]]))) for times in (starts, ends))
        raise BadInput(f"[{backwards[0]}]: the pass ends at {end}, before it starts at {start}")
    names = sorted(set(stations))
    ranks = np.fromiter(map({name: rank for rank, name in enumerate(names)}.__getitem__, stations), np.intp)
    kept = np.lexsort((starts, ranks))
    kept = kept[(starts < ends)[kept]]
    earlier, later = kept[:-1], kept[1:]
    if ((ranks[earlier] == ranks[later]) & (starts[later] < ends[earlier])).any():
        merged = [kept[0]]
        for index in later:
            if ranks[index] == ranks[merged[-1]] and starts[index] < ends[merged[-1]]:
                ends[merged[-1]] = max(ends[merged[-1]], ends[index])
            else:
                merged.append(index)
        kept = np.array(merged)
    kept = kept[starts[kept].argsort(kind="stable")]
    return Passes(np.array(names, object)[ranks[kept]].tolist(), starts[kept], ends[kept])
