"""The planning messages that the pod consumes. Field names are those of the SQL types that receive them."""

import json
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BeforeValidator, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tgu_bridge.wire.models import AnyCase, CleanText, WireId, WireModel, WireTime
from tgu_bridge.wire.platforms import NoradId


def _as_text(reason: object) -> object:
    """A decision that is lost over the form of its reason would block a spacecraft."""
    return reason if reason is None or isinstance(reason, str) else json.dumps(reason, ensure_ascii=False)


def _or_none(value: object, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(value)
    except ValidationError:
        return None


class WindowsChanged(WireModel):
    """Only a signal to read the passes again, so its other fields are not read and cannot spoil it."""

    spacecraft_id: WireId
    norad_id: Annotated[NoradId, WrapValidator(_or_none)] = None
    """Needed only for a spacecraft that NSI has not listed."""


class Decision(WireModel):
    event_id: UUID
    spacecraft_id: WireId
    plan_id: UUID
    attempt_id: UUID
    decision: Annotated[Literal["ACCEPTED", "REJECTED"], AnyCase]
    decision_time: WireTime
    reason: Annotated[CleanText | None, BeforeValidator(_as_text)] = None
