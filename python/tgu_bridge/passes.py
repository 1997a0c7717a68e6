"""Reads a ballistics payload into a tidy list of passes."""

from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from tgu_bridge.chain import Pass
from tgu_bridge.wire import BadInput, iso_utc, read_id, read_json, shown, time_reader

# A polar orbiter makes about 5,000 passes over 36 stations in 30 days.
MAX_PASSES = 100_000
MAX_PAYLOAD_BYTES = 16 * 2**20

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
    items = read_json(body)
    if not isinstance(items, list):
        raise BadInput(f"expected a JSON list of passes, not {shown(items)}")
    if len(items) > MAX_PASSES:
        raise BadInput(f"{len(items):,} passes are more than the limit of {MAX_PASSES:,}")
    return _merged(sorted(_windows(items, zone, fields)))


def _windows(items: list[Any], zone: tzinfo, fields: PassFields) -> list[_Window]:
    windows = []
    read_time = time_reader(zone)
    checked: dict[str, str] = {}  # a few stations repeat through the whole list
    for index, item in enumerate(items):
        if not isinstance(item, dict):
            raise BadInput(f"[{index}]: expected a pass as a JSON object, not {shown(item)}")
        try:
            station = item[field := fields.station]
            station = checked[station] if type(station) is str and station in checked else read_id(station)
            start = read_time(item[field := fields.start])
            end = read_time(item[field := fields.end])
        except KeyError:
            raise BadInput(f"[{index}].{field}: missing; the pass has {shown(list(item))}") from None
        except ValueError as error:
            raise BadInput(f"[{index}].{field}: {error}") from None
        checked[station] = station
        if start < end:
            windows.append((start, station, end))
        elif end < start:
            raise BadInput(f"[{index}]: the pass ends at {iso_utc(end)}, before it starts at {iso_utc(start)}")
    return windows


def _merged(windows: list[_Window]) -> list[Pass]:
    passes: list[Pass] = []
    latest: dict[str, int] = {}
    for start, station, end in windows:
        index = latest.get(station)
        if index is None or passes[index].end <= start:
            latest[station] = len(passes)
            passes.append(Pass(station, start, end))
        elif passes[index].end < end:
            passes[index] = passes[index]._replace(end=end)
    return passes
