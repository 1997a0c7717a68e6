"""Building blocks for the pydantic models of outside JSON."""

from contextvars import ContextVar
from datetime import UTC, datetime, tzinfo
from typing import Annotated, Any, TypeVar, overload

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError, ValidationInfo
from pydantic.alias_generators import to_camel

from tgu_bridge.errors import BadInput
from tgu_bridge.wire.text import clean_text, read_id
from tgu_bridge.wire.times import read_time

request_zone: ContextVar[tzinfo] = ContextVar("request_zone", default=UTC)
"""The zone for FastAPI's own validation, which takes no context."""

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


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
        raise BadInput(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_url=False, include_input=False)[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"]).lstrip(".")
    cause = "expected a JSON object" if problem["type"] == "model_type" else problem["msg"]
    line = f"{path[:200]}: " * bool(path) + cause.removeprefix("Value error, ")[:500]
    return clean_text(" ".join(line.split()))
