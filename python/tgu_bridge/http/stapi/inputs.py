"""What callers send.

The bodies are those of stapi-pydantic's payloads. Its own models would hold the event loop for 50 ms over each filter,
raise no ValueError for a bad one, and check every vertex of an area, which only the database reads.
"""

from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from psycopg.types.json import Jsonb
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, HttpUrl
from stapi_pydantic import OrderParameters

from tgu_bridge.http.stapi.filters import is_number, read_limits
from tgu_bridge.http.stapi.products import Offer
from tgu_bridge.wire.models import CleanText, ValidityTime, WireTime
from tgu_bridge.wire.shapes import geometry_text

PREFIX = "/stapi"
MAX_LIMIT = 100

PageLimit = Annotated[
    int,
    Field(ge=1, description=f"The most items in one page. A higher value counts as {MAX_LIMIT}."),
    AfterValidator(lambda limit: min(limit, MAX_LIMIT)),
]


def _split_interval(text: object) -> list[str]:
    if not isinstance(text, str) or len(ends := text.split("/")) != 2 or {"", ".."} & {*ends}:
        raise ValueError("expected a start and an end, such as 2030-03-01T00:00:00Z/2030-03-08T00:00:00Z")
    return ends


def _check_point(shape: dict[str, Any]) -> dict[str, Any]:
    match shape:
        case {"type": "Point", "coordinates": [x, y, *_]} if (
            is_number(x) and is_number(y) and abs(x) <= 180 and abs(y) <= 90 and "crs" not in shape
        ):
            pass
        case {"type": "Point"}:
            raise ValueError("a Point must be a longitude and a latitude, in that order, on WGS 84 and with no crs")
    return shape


class SearchParameters(BaseModel):
    datetime: Annotated[
        tuple[WireTime, ValidityTime],
        BeforeValidator(_split_interval, json_schema_input_type=str),
        Field(examples=["2030-03-01T00:00:00Z/2030-03-08T00:00:00Z"]),
    ]
    geometry: Annotated[dict[str, Any], AfterValidator(_check_point)] = Field(
        description="A GeoJSON Polygon, MultiPolygon or Point.",
        examples=[{"type": "Point", "coordinates": [11.58, 48.14]}],
    )
    filter: dict[str, Any] | None = Field(None, description="CQL2 JSON over the product's queryables.", examples=[None])

    def _for_sql(self, offer: Offer, *, searching: bool) -> dict[str, Any]:
        try:
            limits = read_limits(self.filter, offer.queryables, searching=searching)
        except ValueError as error:
            raise RequestValidationError([{"loc": ("body", "filter"), "msg": str(error)}]) from None
        is_point = self.geometry.get("type") == "Point"
        place = {"point": self.geometry["coordinates"][:2]} if is_point else {"geometry": geometry_text(self.geometry)}
        return self.model_dump(mode="json", exclude={"geometry", "filter"}) | place | {"limits": limits}


class Terms(OrderParameters):
    """What an order may say beside its area, its window and its filter."""

    model_config = ConfigDict(allow_inf_nan=False)

    id: UUID | None = Field(None, description="Makes the call safe to repeat. Other content under a used id is a 409.")
    name: CleanText | None = None
    customer: CleanText | None = None
    reference: CleanText | None = Field(None, description="The customer's own name or number for the order.")
    importance: float | None = Field(None, description="The weight on the priority map; 1 unless given.")
    coverage_required_percent: float | None = Field(None, description="What completes the order; 100 unless given.")
    use_archive: bool | None = Field(None, description="Count images that were stored before the order, too.")


class NewOrder(SearchParameters):
    order_parameters: Terms = Field(default_factory=Terms)

    def for_sql(self, offer: Offer) -> Jsonb:
        return Jsonb(self._for_sql(offer, searching=False))


class OpportunitySearch(SearchParameters):
    limit: PageLimit = 10
    next: CleanText | None = Field(None, pattern=r"^[0-9]{1,11}_.{1,255}$", description="From the `next` link.")

    def for_sql(self, offer: Offer) -> Jsonb:
        after = {"after": self.next.split("_", 1)} if self.next else {}
        return Jsonb(self._for_sql(offer, searching=True) | {"filter": self.filter or None} | after)


class ProductPaging(BaseModel):
    limit: PageLimit = 10
    next: str = ""


class OrderPaging(BaseModel):
    limit: PageLimit = 10
    next: UUID | None = None


class StatusPaging(BaseModel):
    limit: PageLimit = 10
    next: int | None = Field(None, ge=1, lt=2**31)


async def _root(request: Request) -> str:
    try:
        return str(HttpUrl(str(request.base_url))).rstrip("/") + PREFIX
    except ValueError:
        raise HTTPException(400, "Host: no link can be made from it") from None


Root = Annotated[str, Depends(_root)]
"""The URL of the landing page, as the caller reached it."""
