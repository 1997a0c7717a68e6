"""The route passport. Field names are those of the SQL type that receives it, where its values are checked."""

from typing import Annotated

from pydantic import BeforeValidator, Field, model_validator

from tgu_bridge.wire.models import CleanText, WireId, WireModel, WireTime
from tgu_bridge.wire.polarisation import Polarisation
from tgu_bridge.wire.shapes import GeometryText


def _refuse_flag(value: object) -> object:
    """pydantic would read `"cloudCover": true` as 1%."""
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


Measured = Annotated[float, BeforeValidator(_refuse_flag)]


class RoutePassport(WireModel):
    route_id: WireId
    revision: int | None = None
    spacecraft_id: WireId | None = None
    begins_at: WireTime = Field(alias="beginDateTime")
    ends_at: WireTime = Field(alias="endDateTime")
    footprint: GeometryText = Field(alias="geometry")
    edges: CleanText | None = None
    survey_type: CleanText | None = None
    polarisation: Polarisation | None = None
    polarization: Polarisation | None = None
    interferometry: bool | None = None
    resolution_range: Measured | None = None
    resolution_azimuth: Measured | None = None
    roll_angle: Measured | None = None
    sun_angle: Measured | None = None
    cloud_cover: Measured | None = None

    @model_validator(mode="before")
    @classmethod
    def open_envelope(cls, value: object) -> object:
        if isinstance(value, dict) and isinstance(value.get("data"), dict) and "geometry" not in value:
            return value["data"]
        return value
