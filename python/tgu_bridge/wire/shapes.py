"""A shape on its way to the database, which alone reads it."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator

from tgu_bridge.wire.text import clean_text


def geometry_text(shape: object) -> str:
    if isinstance(shape, str):
        return clean_text(shape)
    if isinstance(shape, dict):
        return json.dumps(shape, separators=(",", ":"))
    raise ValueError("expected WKT text or a GeoJSON object")


GeometryText = Annotated[str, BeforeValidator(geometry_text, json_schema_input_type=str | dict[str, Any])]
