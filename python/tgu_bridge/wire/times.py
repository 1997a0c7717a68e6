"""Times as outside systems write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import ROUND_FLOOR, Decimal, InvalidOperation
from typing import Any

import numpy as np

from tgu_bridge.chain.moments import Moments, to_moment
from tgu_bridge.wire.json_text import ExactFloat
from tgu_bridge.wire.text import shown

PLAUSIBLE_YEARS = range(1950, 2200)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MAX_EPOCH_SECONDS = 253_402_300_800  # the year 10000; as milliseconds it is 1978
_EPOCH_TEXT = re.compile(r"[0-9]{9,}(\.[0-9]+)?")
_ISO_TEXT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\d{8}T\d{4}")
# Java's ZonedDateTime adds the region, as in +03:00[Europe/Moscow]. The offset before it already fixes the instant.
_REGION = re.compile(r"(?:(?<=Z)|(?<=[+-]\d\d:\d\d)|(?<=[+-]\d\d:\d\d:\d\d))\[[^\[\]]{1,64}\]$")
_USUAL_SHAPE = re.compile(r"0000-00-00T00:00(:00(\.0{1,9})?)?Z?")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_PLAUSIBLE_MOMENTS = range(
    *(to_moment(datetime(year, 1, 1, tzinfo=UTC)) for year in (PLAUSIBLE_YEARS.start, PLAUSIBLE_YEARS.stop))
)


def read_time(value: object, zone: tzinfo = UTC, years: range = PLAUSIBLE_YEARS) -> datetime:
    """A time in UTC, cut to microseconds; raises ValueError. A time without a zone is in `zone`."""
    try:
        time = _time_from_text(value) if isinstance(value, str) else _time_from_numbers(value)
        if time.year not in years:
            raise ValueError(f"the year {time.year} is outside {years[0]}-{years[-1]}")
        if time.tzinfo is None:
            time = datetime.combine(time, time.time(), zone)  # several times faster than replace()
        return time.astimezone(UTC)
    except InvalidOperation:
        raise ValueError(f"{shown(value)} is not a time: the exponent is out of range") from None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{shown(value)} is not a time: {error}") from None


def read_moments(values: list[Any], zone: tzinfo) -> Moments:
    """`read_time` for a column of values: twenty times as fast when all are plain ISO text in UTC."""
    with suppress(TypeError, ValueError):  # read_time names the cause
        text = " ".join(values)
        is_utc = zone.utcoffset(None) == timedelta(0) or text.count("Z") == len(values)
        # numpy takes more than ISO 8601, such as "today", so the shapes are checked first.
        shapes = text.translate(_DIGITS_TO_ZERO).split(" ")
        if is_utc and len(shapes) == len(values) and all(map(_USUAL_SHAPE.fullmatch, set(shapes))):
            moments = np.array(text.replace("Z", "").split(" "), "datetime64[us]").view(np.int64)
            if int(moments.min()) in _PLAUSIBLE_MOMENTS and int(moments.max()) in _PLAUSIBLE_MOMENTS:
                return moments
    return np.array([to_moment(read_time(value, zone)) for value in values], np.int64)


def _time_from_text(text: str) -> datetime:
    text = _REGION.sub("", text.strip().upper())
    if _ISO_TEXT.match(text):
        try:
            return datetime.fromisoformat(text)
        except ValueError as error:
            if text[:10] not in str(error):  # a field out of range, rather than an echo of the text
                raise
    elif _EPOCH_TEXT.fullmatch(text):
        return _time_from_epoch(Decimal(text))
    raise ValueError("expected ISO 8601, such as 2026-03-01T09:30:00Z")


def _time_from_numbers(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, list):
        if not 5 <= len(value) <= 7 or any(type(part) is not int for part in value):
            raise ValueError("expected an array of 5 to 7 integers")
        year, month, day, hour, minute, second, nanosecond = [*value, 0, 0][:7]
        return datetime(year, month, day, hour, minute, second, nanosecond // 1000)  # noqa: DTZ001
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _time_from_epoch(Decimal(value.digits if isinstance(value, ExactFloat) else str(value)))
    raise ValueError("expected ISO 8601 text, an array of integers or epoch seconds")


def _time_from_epoch(seconds: Decimal) -> datetime:
    if not seconds.is_finite():
        raise ValueError("expected a finite number")
    if not -_MAX_EPOCH_SECONDS < seconds < _MAX_EPOCH_SECONDS:
        raise ValueError("too large for epoch seconds; epoch milliseconds are not accepted")
    return _EPOCH + timedelta(microseconds=int(seconds.quantize(Decimal("1e-6"), ROUND_FLOOR) * 1_000_000))


def iso_utc(time: datetime) -> str:
    return zoneless(time, UTC) + "Z"


def zoneless(time: datetime, zone: tzinfo) -> str:
    """The wall-clock time in `zone`, as Java's LocalDateTime reads it."""
    return time.astimezone(zone).replace(tzinfo=None).isoformat()
