"""Building blocks for everything that is read from outside: JSON, times, ids and text."""

import json
import math
import re
import reprlib
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import ROUND_FLOOR, Decimal, InvalidOperation
from typing import Annotated, Any, Self, TypeVar, overload

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError, ValidationInfo
from pydantic.alias_generators import to_camel

from tgu_bridge.errors import UserError

MAX_NESTING = 64
MAX_JSON_VALUES = 2_000_000  # bounds memory: a parsed `[]` takes twenty times its text
MAX_ID_LENGTH = 255
PLAUSIBLE_YEARS = range(1950, 2200)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MAX_EPOCH_SECONDS = 253_402_300_800  # the year 10000; as milliseconds it is 1978
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_EPOCH_TEXT = re.compile(r"[0-9]{9,}(\.[0-9]+)?")
_ISO_TEXT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\d{8}T\d{4}")
_USUAL_COLUMN = re.compile(r"(?:20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z?(?: |$))*", re.ASCII)

request_zone: ContextVar[tzinfo] = ContextVar("request_zone", default=UTC)
"""The zone for FastAPI's own validation, which takes no context."""

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class BadInput(UserError):
    """Input that no retry will make readable."""


class _Fraction(float):
    """A JSON number that keeps its digits: a float alone rounds epoch nanoseconds into the next second."""

    __slots__ = ("digits",)
    digits: str

    @classmethod
    def read(cls, digits: str) -> Self:
        number = cls(digits)
        if not math.isfinite(number):
            raise BadInput(f"not valid JSON: {shown(digits)} is not a finite number")
        number.digits = digits
        return number


_DECODER = json.JSONDecoder(parse_float=_Fraction.read, parse_constant=_Fraction.read)


def read_json(data: bytes) -> Any:
    """The JSON value in `data`. Unlike pydantic's parser, this one lets a lone surrogate through to be cleaned."""
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise BadInput(f"more than the limit of {MAX_JSON_VALUES:,} JSON values")
    try:
        text = data.decode("utf-8-sig")
        if not text or text.isspace():
            raise BadInput("empty, where JSON was expected")
        value = _DECODER.decode(text)
    except UnicodeDecodeError as error:
        raise BadInput(f"not UTF-8: {error.reason} at byte {error.start}") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"not valid JSON: {error}") from None
    except ValueError:
        raise BadInput("not valid JSON: a number has too many digits") from None
    except RecursionError:
        pass
    else:
        if _is_shallow(value):
            return value
    raise BadInput(f"JSON is nested more than {MAX_NESTING} levels deep")


def _is_shallow(value: Any) -> bool:
    containers = {dict, list}
    level = [[value]]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if type(child) in containers
        ]
        if not level:
            return True
    return False


def shown(value: object) -> str:
    """An outside value as it may stand in a one-line error: short and escaped."""
    short = reprlib.Repr()
    short.maxstring, short.maxlist, short.maxlevel = 50, 8, 1
    return short.repr(value)


def clean_text(text: str) -> str:
    """The text with U+FFFD for each NUL and lone surrogate, which PostgreSQL cannot store."""
    return _UNSTORABLE.sub("\ufffd", text)


def read_id(value: object) -> str:
    """An id as text; raises ValueError. Unlike free text it is never cleaned, as two ids could become one."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError(f"an id must be text or a whole number, not {shown(value)}")
    text = str(value)
    if not text.strip():
        raise ValueError("an id must not be empty")
    if len(text) > MAX_ID_LENGTH:
        raise ValueError(f"an id must have at most {MAX_ID_LENGTH} characters")
    if _UNSTORABLE.search(text):
        raise ValueError("an id must not hold a NUL or a lone surrogate")
    return text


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


def read_times(values: list[Any], zone: tzinfo) -> list[datetime]:
    """`read_time` for a column of values: several times faster when all are plain ISO text in UTC."""
    if zone.utcoffset(None) == timedelta(0):
        with suppress(TypeError, ValueError):  # read_time names the cause
            if _USUAL_COLUMN.fullmatch(" ".join(values)):
                return list(map(datetime.fromisoformat, [text if text[-1:] == "Z" else text + "Z" for text in values]))
    return [read_time(value, zone) for value in values]


def _time_from_text(text: str) -> datetime:
    text = text.strip().upper()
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
        return _time_from_epoch(Decimal(value.digits if isinstance(value, _Fraction) else str(value)))
    raise ValueError("expected ISO 8601 text, an array of integers or epoch seconds")


def _time_from_epoch(seconds: Decimal) -> datetime:
    if not seconds.is_finite():
        raise ValueError("expected a finite number")
    if not -_MAX_EPOCH_SECONDS < seconds < _MAX_EPOCH_SECONDS:
        raise ValueError("too large for epoch seconds; epoch milliseconds are not accepted")
    return _EPOCH + timedelta(microseconds=int(seconds.quantize(Decimal("1e-6"), ROUND_FLOOR) * 1_000_000))


def _zone_of(info: ValidationInfo) -> tzinfo:
    zone: tzinfo = (info.context or {}).get("zone") or request_zone.get()
    return zone


def _validate_time(value: object, info: ValidationInfo) -> datetime:
    return read_time(value, _zone_of(info))


def _validate_validity_time(value: object, info: ValidationInfo) -> datetime:
    return read_time(value, _zone_of(info), years=range(1, 10_000))


def _validate_text(value: object) -> object:
    return clean_text(value) if isinstance(value, str) else value


WireTime = Annotated[datetime, BeforeValidator(_validate_time)]
ValidityTime = Annotated[datetime, BeforeValidator(_validate_validity_time)]
"""A WireTime of any year, for reference data that writes "for ever" as 9999-12-31."""
WireId = Annotated[str, BeforeValidator(read_id, json_schema_input_type=str | int)]
CleanText = Annotated[str, BeforeValidator(_validate_text)]
AnyCase = BeforeValidator(lambda word: word.upper() if isinstance(word, str) else word)
"""For a Literal of upper-case words."""


class WireModel(BaseModel):
    """A JSON object from outside: camelCase names, unknown fields ignored."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, validate_by_alias=True, extra="ignore", allow_inf_nan=False
    )


@overload
def validate(shape: type[Model], value: object, zone: tzinfo = UTC) -> Model: ...
@overload
def validate(shape: TypeAdapter[T], value: object, zone: tzinfo = UTC) -> T: ...
def validate(shape: type[BaseModel] | TypeAdapter[Any], value: object, zone: tzinfo = UTC) -> Any:
    """The value in the given shape, or BadInput that names the first wrong field."""
    check = shape.validate_python if isinstance(shape, TypeAdapter) else shape.model_validate
    try:
        return check(value, context={"zone": zone})
    except ValidationError as error:
        raise BadInput(_first_problem(error)) from None


def _first_problem(error: ValidationError) -> str:
    problem = error.errors(include_url=False, include_input=False)[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"]).lstrip(".")
    cause = "expected a JSON object" if problem["type"] == "model_type" else problem["msg"]
    line = f"{path[:200]}: " * bool(path) + cause.removeprefix("Value error, ")[:500]
    return clean_text(" ".join(line.split()))


def iso_utc(time: datetime) -> str:
    return zoneless(time, UTC) + "Z"


def zoneless(time: datetime, zone: tzinfo) -> str:
    """The wall-clock time in `zone`, as Java's LocalDateTime reads it."""
    return time.astimezone(zone).replace(tzinfo=None).isoformat()
