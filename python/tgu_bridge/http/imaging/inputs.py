"""What callers send."""

from typing import Annotated, Literal
from uuid import UUID

from psycopg.types.json import Jsonb
from pydantic import Field

from tgu_bridge.http.routing import Limit
from tgu_bridge.wire.models import AnyCase, CleanText, ValidityTime, WireModel, WireTime
from tgu_bridge.wire.polarisation import Polarisation
from tgu_bridge.wire.shapes import GeometryText

SurveyType = Annotated[Literal["OPTICS", "RSA", "SAR"], AnyCase]
Status = Annotated[Literal["ACCEPTED", "ACTIVE", "EXPIRED", "COMPLETED", "DELETED"], AnyCase]
CellId = Annotated[str | None, Field(pattern=r"^[0-9]{1,6}-[0-9]{1,6}$")]
Bbox = Annotated[
    CleanText | None,
    Field(
        description="`west,south,east,north`. West is the greater across the antimeridian.", examples=["30,50,40,60"]
    ),
]


class Input(WireModel):
    def for_sql(self) -> Jsonb:
        return Jsonb(self.model_dump(mode="json", by_alias=True, exclude_none=True))


class Optics(WireModel):
    resolution: float | None = Field(None, description="The coarsest that will do, in metres.")
    min_sun_angle: float | None = Field(None, description="The sun's least elevation, in degrees.")
    max_cloud_cover: float | None = Field(None, description="In percent.")


class Radar(WireModel):
    resolution: float | None = Field(None, description="The coarsest that will do, in metres.")
    polarisation: Polarisation | None = Field(None, description="Channels that a route must all have, as `VV+VH`.")
    polarization: Polarisation | None = Field(None, description="Another spelling, for input only.")
    interferometry: bool | None = None


class Terms(Input):
    name: CleanText | None = None
    customer: CleanText | None = None
    reference: CleanText | None = Field(None, description="The customer's own name or number for the order.")
    use_archive: bool | None = Field(None, description="Count routes that were stored before the request, too.")
    importance: float | None = Field(None, description="The weight on the priority map; 1 at first.")
    coverage_required_percent: float | None = Field(None, description="What completes the request; 100 at first.")
    max_roll_angle: float | None = Field(None, description="Degrees off nadir, to either side.")
    optics: Optics | None = None
    rsa: Radar | None = None


class NewRequest(Terms):
    id: UUID | None = Field(None, description="Makes the call safe to repeat. Other content under a used id is a 409.")
    geometry: GeometryText = Field(
        description="WKT, or a GeoJSON geometry, Feature or FeatureCollection of polygons on WGS 84.",
        examples=["POLYGON((37.5 55.7, 37.7 55.7, 37.7 55.8, 37.5 55.8, 37.5 55.7))"],
    )
    begin_date_time: WireTime = Field(examples=["2030-03-01T00:00:00Z"])
    end_date_time: ValidityTime = Field(examples=["2030-04-01T00:00:00Z"])
    survey_type: SurveyType


class RequestChange(Terms):
    """What is left out stays. A null removes a limit, the name, the customer or the reference."""

    end_date_time: ValidityTime | None = None

    def for_sql(self) -> Jsonb:
        return Jsonb(self.model_dump(mode="json", by_alias=True, exclude_unset=True))


class RequestFilter(Input):
    status: list[Status] | None = Field(None, description="Repeat it for several. Without it: all but DELETED.")
    survey_type: SurveyType | None = None
    name: CleanText | None = Field(None, description="Part of the name, in any letter case.")
    customer: CleanText | None = None
    reference: CleanText | None = None
    from_: WireTime | None = Field(None, alias="from", description="Requests whose window ends at or after this.")
    to: WireTime | None = Field(None, description="Requests whose window begins at or before this.")
    bbox: Bbox = None
    after: UUID | None = None


class RequestQuery(RequestFilter):
    limit: Limit = 100


class RequestMapQuery(RequestFilter):
    limit: int | None = Field(None, ge=1, le=10_000, description="The most features in one page. Without it: all.")


class WorkQuery(Input):
    corridor: GeometryText = Field(
        description="The ground within reach, as WKT or GeoJSON. It is read as a footprint is.",
        examples=["POLYGON((37 50, 39 50, 39 60, 37 60, 37 50))"],
    )
    from_: WireTime = Field(alias="from", examples=["2030-03-01T00:00:00Z"])
    to: WireTime = Field(examples=["2030-03-01T06:00:00Z"])
    survey_type: SurveyType | None = None
    edges: Literal["geodesic", "planar"] | None = None


class NumberPaging(Input):
    limit: Limit = 100
    after: str | None = Field(None, pattern=r"^[0-9]{1,10}$")


class CellPaging(Input):
    limit: Limit = 100
    after: CellId = None


class CellFilter(Input):
    bbox: Bbox = None
    min_importance: float | None = None
    after: CellId = None


class CellQuery(CellFilter):
    limit: Limit = 100


class CellMapQuery(CellFilter):
    limit: int | None = Field(None, ge=1, le=100_000, description="The most features in one page. Without it: all.")


class GridChange(Input):
    cell_size_degrees: float = Field(examples=[0.5])
