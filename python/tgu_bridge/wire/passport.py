"""The route passport. Field names are those of the SQL type that receives it, where its values are checked."""

from pydantic import Field, model_validator

from tgu_bridge.wire.models import CleanText, WireId, WireModel, WireTime
from tgu_bridge.wire.polarisation import Polarisation
from tgu_bridge.wire.shapes import GeometryText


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
    resolution_range: float | None = None
    resolution_azimuth: float | None = None
    roll_angle: float | None = None
    sun_angle: float | None = None
    cloud_cover: float | None = None

    @model_validator(mode="before")
    @classmethod
    def open_envelope(cls, value: object) -> object:
        if isinstance(value, dict) and isinstance(value.get("data"), dict) and "geometry" not in value:
            return value["data"]
        return value
