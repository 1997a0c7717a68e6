"""Reads a ballistics payload into a tidy list of passes."""

from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import partial
from operator import gt
from typing import Any, NamedTuple, TypeVar

from tgu_bridge.chain import Pass, as_passes
from tgu_bridge.errors import BadInput
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.text import read_id, shown
from tgu_bridge.wire.times import iso_utc, read_times

# A polar orbiter makes about 5,000 passes over 36 stations in 30 days.
MAX_PASSES = 100_000
MAX_PAYLOAD_BYTES = 16 * 2**20

T = TypeVar("T")
_Window = tuple[datetime, str, datetime]
"""Start, station and end: sorts in the order of the result."""


class PassFields(NamedTuple):
    """What the ballistics service calls the fields of a pass."""

    station: str = "stationId"
    start: str = "startTime"
    end: str = "endTime"


def parse_passes(body: bytes, zone: tzinfo, fields: PassFields = PassFields()) -> list[Pass]:  # noqa: B008
    """The passes by start and station: none is empty, and those of one station do not overlap."""
    if len(body) > MAX_PAYLOAD_BYTES:
        raise BadInput(f"the payload is larger than the limit of {MAX_PAYLOAD_BYTES // 2**20} MiB")
    return read_passes(read_json(body), zone, fields)


def read_passes(items: object, zone: tzinfo, fields: PassFields) -> list[Pass]:
    """As `parse_passes`, from JSON that is parsed already."""
    if not isinstance(items, list):
        raise BadInput(f"expected a JSON list of passes, not {shown(items)}")
    if len(items) > MAX_PASSES:
        raise BadInput(f"{len(items):,} passes are more than the limit of {MAX_PASSES:,}")
    times = partial(read_times, zone=zone)
    stations = _column(items, fields.station, _read_stations)
    starts, ends = _column(items, fields.start, times), _column(items, fields.end, times)
    if any(map(gt, starts, ends)):
        index = list(map(gt, starts, ends)).index(True)
        start, end = iso_utc(starts[index]), iso_utc(ends[index])
        raise BadInput(f"[{index}]: the pass ends at {end}, before it starts at {start}")
    return _merged(sorted(zip(starts, stations, ends, strict=True)))


def _column(items: list[Any], field: str, read: Callable[[list[Any]], list[T]]) -> list[T]:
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


def _merged(windows: list[_Window]) -> list[Pass]:
    merged: list[tuple[str, datetime, datetime]] = []
    latest: dict[str, int] = {}
    for start, station, end in windows:
        index = latest.get(station)
        if index is not None and start < merged[index][2]:
            merged[index] = station, merged[index][1], max(end, merged[index][2])
        elif start < end:
            latest[station] = len(merged)
            merged.append((station, start, end))
    return as_passes(merged)
