"""What the SQL functions answer. These models only describe it in OpenAPI; nothing passes through them."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar
from uuid import UUID

from fastapi.responses import JSONResponse
from pydantic import Field

from tgu_bridge.http.imaging.inputs import Optics, Radar, Status
from tgu_bridge.wire.models import WireModel

Properties = TypeVar("Properties")
Check = Literal[
    "survey_type",
    "resolution",
    "roll_angle",
    "sun_angle",
    "cloud_cover",
    "polarisation",
    "interferometry",
    "window",
    "area",
]


class GeoJsonResponse(JSONResponse):
    """Takes JSON that is already written. FastAPI documents the model only for a kind of JSONResponse."""

    media_type = "application/geo+json"

    def render(self, content: bytes) -> bytes:
        return content


class Geometry(WireModel):
    type: Literal["Polygon", "MultiPolygon"]
    coordinates: list[Any]


class Feature(WireModel, Generic[Properties]):
    type: Literal["Feature"]
    id: str
    properties: Properties
    geometry: Geometry


class FeatureCollection(WireModel, Generic[Properties]):
    type: Literal["FeatureCollection"]
    features: list[Feature[Properties]]
    next: str | None = Field(description="Pass it as `after` for the next page. Null on the last.")


class RequestSummary(WireModel):
    id: UUID
    name: str | None = None
    customer: str | None = None
    reference: str | None = None
    use_archive: bool
    status: Status
    begin_date_time: datetime
    end_date_time: datetime
    survey_type: Literal["OPTICS", "RSA"]
    importance: float
    coverage_required_percent: float
    max_roll_angle: float | None = None
    optics: Optics | None = None
    rsa: Radar | None = None
    area_km2: float
    remaining_km2: float
    coverage_percent: float = Field(ge=0, le=100, description="100 only when nothing remains.")
    match_count: int
    last_matched_at: datetime | None = None
    created_at: datetime
    expired_at: datetime | None = None
    completed_at: datetime | None = None
    deleted_at: datetime | None = None


class RequestDetail(RequestSummary):
    geometry: Geometry
    remaining_geometry: Geometry | None = Field(description="What is still to be imaged.")
    unchecked_limits: list[Check] = Field(description="Limits that were assumed to be met, for lack of a value.")
    awaiting_percent: float = Field(description="What the routes that await a value would add to the coverage.")
    refusals: dict[Check, int] = Field(description="How many routes failed each check.")


class RequestInCorridor(RequestSummary):
    corridor_km2: float = Field(description="The area of the feature: what remains of the request within the corridor.")


class OpenWork(WireModel):
    type: Literal["FeatureCollection"]
    features: list[Feature[RequestInCorridor]]


class StatusChange(WireModel):
    changed_at: datetime
    from_status: Status | None
    status: Status
    coverage_percent: float | None
    cause: str
    event_id: UUID | None = Field(description="The event that told the customer, if one did.")
    sequence: int | None


class FailedLimit(WireModel):
    value: float | str | bool | None = Field(description="The route's.")
    limit: float | str | bool | None = Field(description="The request's.")


class Match(WireModel):
    route_id: str
    revision: int
    spacecraft_id: str | None
    begin_date_time: datetime
    end_date_time: datetime
    matched_at: datetime
    outcome: Literal["CREDITED", "NOTHING_NEW", "AWAITING_VALUES", "REFUSED", "RETRACTED"]
    refused_for: list[Check]
    failed_limits: dict[Check, FailedLimit]
    unchecked_limits: list[Check]
    awaited_limits: list[Check]
    original_km2: float = Field(description="The part of the request's area under the route.")
    applied_km2: float = Field(description="The part of that which was credited.")
    gained_percent: float


class Cell(WireModel):
    id: str = Field(description="`row-column`, counted from 90°S and 180°W.")
    bbox: tuple[float, float, float, float]


class RequestCell(Cell):
    coverage_percent: float = Field(description="The share of the cell that the area takes up. It is not progress.")


class PriorityCell(Cell):
    importance: float = Field(description="The sum over open requests of importance times share of the cell.")
    request_count: int


class GridSettings(WireModel):
    cell_size_degrees: float = Field(description="The size that the next rebuild will use.")
    built_cell_size_degrees: float = Field(description="The size in force.")
    built_at: datetime
