"""A spacecraft as NSI lists it."""

import re
from datetime import date, datetime, time
from typing import Annotated

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationInfo, field_validator

from tgu_bridge.wire.models import ValidityTime, WireModel
from tgu_bridge.wire.text import clean_text, read_id

MAX_PLATFORMS = 200_000
MAX_LABEL_LENGTH = 1024
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_UNSET = re.compile(r"0001-|\[1,")
_FOR_EVER = re.compile(r"9999-|\[9999,")


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _read_norad_id(value: object) -> str | None:
    """Catalogues write nothing, or 0, for a spacecraft that is not launched yet."""
    return None if _is_blank(value) or (text := read_id(value)) == "0" else text


def _read_label(value: object) -> str | None:
    """No description is worth failing a whole fleet's sync for."""
    return None if _is_blank(value) or isinstance(value, dict | list) else clean_text(str(value))[:MAX_LABEL_LENGTH]


NoradId = Annotated[Annotated[int, Field(gt=0, lt=10**9)] | None, BeforeValidator(_read_norad_id)]
Label = Annotated[str | None, BeforeValidator(_read_label)]


class Platform(WireModel):
    norad_id: NoradId = None
    nsi_id: Label = Field(None, alias="id")
    business_key: Label = None
    name: Label = None
    status: Label = None
    mission: Label = None
    valid_from: ValidityTime | None = None
    valid_to: ValidityTime | None = None

    @field_validator("status", mode="before")
    @classmethod
    def _status_is_plain(cls, value: object) -> object:
        """Read as no status, it would deactivate the spacecraft."""
        if isinstance(value, dict | list):
            raise ValueError("expected text or a number")
        return value

    @field_validator("valid_from", "valid_to", mode="before")
    @classmethod
    def _read_bound(cls, value: object, info: ValidationInfo) -> object:
        """A bare date is that whole day, and the year 1, or an end in 9999, is no bound at all."""
        is_end = info.field_name == "valid_to"
        if _is_blank(value) or _UNSET.match(str(value)) or (is_end and _FOR_EVER.match(str(value))):
            return None
        if isinstance(value, list) and len(value) == 3 and all(type(part) is int for part in value):
            value = "{:04}-{:02}-{:02}".format(*value)
        if isinstance(value, str) and _DATE.fullmatch(value):
            return datetime.combine(date.fromisoformat(value), time.max if is_end else time.min)
        return value


PLATFORMS = TypeAdapter(Annotated[list[Platform], Field(max_length=MAX_PLATFORMS, fail_fast=True)])
