"""The products, one for each survey type, and the properties that their filters may name."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, HTTPException, Path

from tgu_bridge.wire.text import shown


@dataclass(frozen=True)
class Queryable:
    """A property of an image, and the limit of a request that stands for one comparison with it."""

    name: str
    limit: str
    op: Literal["<=", ">=", "a_contains", "="]
    schema: dict[str, Any]
    is_searchable: bool = True


def _number(least: float, most: float | None, description: str) -> dict[str, Any]:
    return {"type": "number", "minimum": least, "description": description} | ({"maximum": most} if most else {})


CHANNELS = ("HH", "HV", "VH", "VV", "LH", "LV", "RH", "RV", "CH", "CV")

OFF_NADIR = Queryable("view:off_nadir", "max_roll_angle", "<=", _number(0, 90, "Degrees. Takes an upper bound."))
GSD = Queryable("gsd", "resolution", "<=", _number(0, None, "Metres. Takes an upper bound."))
SUN = Queryable("view:sun_elevation", "min_sun_angle", ">=", _number(-90, 90, "Degrees. Takes a lower bound."))
CLOUD = Queryable(
    "eo:cloud_cover",
    "max_cloud_cover",
    "<=",
    _number(0, 100, "Percent. Takes an upper bound. Clouds are not forecast, so a search passes it on to the order."),
)
POLARIZATIONS = Queryable(
    "sar:polarizations",
    "polarisation",
    "a_contains",
    {"type": "array", "items": {"enum": CHANNELS}, "description": "Takes a_contains. For orders only."},
    is_searchable=False,
)
INTERFEROMETRY = Queryable(
    "tgu:interferometry",
    "interferometry",
    "=",
    {"type": "boolean", "description": "Takes = true. For orders only."},
    is_searchable=False,
)


@dataclass(frozen=True)
class Offer:
    """`id` is the survey type in lower case."""

    id: str
    title: str
    keywords: tuple[str, ...]
    queryables: tuple[Queryable, ...]


OFFERS = {
    offer.id: offer
    for offer in (
        Offer("optics", "Optical imaging", ("optical", "EO"), (OFF_NADIR, GSD, SUN, CLOUD)),
        Offer("rsa", "Radar imaging", ("radar", "SAR"), (OFF_NADIR, GSD, POLARIZATIONS, INTERFEROMETRY)),
    )
}


async def _offer(product_id: Annotated[str, Path(alias="productId", json_schema_extra={"enum": [*OFFERS]})]) -> Offer:
    if product_id not in OFFERS:
        raise HTTPException(404, f"there is no product {shown(product_id)}; there are {' and '.join(OFFERS)}")
    return OFFERS[product_id]


NamedOffer = Annotated[Offer, Depends(_offer)]
