"""A shape on its way to the database, which alone reads it."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator

from tgu_bridge.wire.text import clean_text

_FIRST_COORDINATE = re.compile(r"[(\[]\s*(-?[0-9]{1,3}(?:\.[0-9]{1,6})?)")


def geometry_text(shape: object) -> str:
    if isinstance(shape, str):
        return clean_text(shape)
    if isinstance(shape, dict):
        return json.dumps(shape, separators=(",", ":"))
    raise ValueError("expected WKT text or a GeoJSON object")


def first_longitude(shape: str) -> float:
    """Roughly where WKT or GeoJSON lies, or 0. It is a guess, good only for sharing out work."""
    found = _FIRST_COORDINATE.search(shape)
    return float(found[1]) if found else 0


GeometryText = Annotated[str, BeforeValidator(geometry_text, json_schema_input_type=str | dict[str, Any])]
