"""The landing page, conformance and the products."""

from typing import Annotated, Any

from fastapi import Query
from stapi_pydantic import Conformance, Link, Product, ProductsCollection, RootResponse
from stapi_pydantic.constants import STAPI_VERSION

from tgu_bridge.http.routing import new_router
from tgu_bridge.http.stapi.inputs import PREFIX, ProductPaging, Root, Terms
from tgu_bridge.http.stapi.products import OFFERS, NamedOffer, Offer
from tgu_bridge.http.stapi.search import Service

STANDARD = f"https://stapi.example.com/v{STAPI_VERSION}"  # the standard's own URIs have this host
API_CLASSES = [f"{STANDARD}/core", f"{STANDARD}/order-statuses"]
GEOMETRY_CLASSES = [f"https://geojson.org/schema/{kind}.json" for kind in ("Point", "Polygon", "MultiPolygon")]
JSON, GEOJSON = "application/json", "application/geo+json"

router = new_router(PREFIX, "stapi")


def describe(offer: Offer, root: str, *, can_search: bool) -> Product:
    href = f"{root}/products/{offer.id}"
    classes = [*GEOMETRY_CLASSES]
    description = f"{offer.title} of an area within a window. An order completes when images cover enough of it."
    links = [
        Link(href=href, rel="self", type=JSON),
        *(Link(href=f"{href}/{rel}", rel=rel, type=JSON) for rel in ("conformance", "queryables", "order-parameters")),
        Link(href=f"{href}/orders", rel="create-order", type=GEOJSON, method="POST"),
    ]
    if can_search:
        classes.append(f"{STANDARD}/opportunities")
        links.append(Link(href=f"{href}/opportunities", rel="opportunities", type=GEOJSON, method="POST"))
    else:
        description += " There is no opportunity search."
    return Product(
        id=offer.id,
        title=offer.title,
        description=description,
        keywords=list(offer.keywords),
        license="proprietary",
        conformsTo=classes,
        links=links,
    )


@router.get("")
@router.get("/", include_in_schema=False)
async def read_landing_page(root: Root) -> RootResponse:
    """Where a STAPI client begins."""
    return RootResponse(
        id="tgu",
        title="tgu",
        description="Order imaging, and follow each order.",
        conformsTo=API_CLASSES,
        links=[
            Link(href=root, rel="self", type=JSON),
            Link(href=root.removesuffix(PREFIX) + "/openapi.json", rel="service-description", type=JSON),
            Link(href=f"{root}/conformance", rel="conformance", type=JSON),
            Link(href=f"{root}/products", rel="products", type=JSON),
            Link(href=f"{root}/orders", rel="orders", type=GEOJSON),
        ],
    )


@router.get("/conformance")
async def read_conformance() -> Conformance:
    """The classes of the API. Opportunity search is a class of each product."""
    return Conformance(conforms_to=API_CLASSES)


@router.get("/products")
async def list_products(root: Root, service: Service, paging: Annotated[ProductPaging, Query()]) -> ProductsCollection:
    """A product for each survey type."""
    rest = [offer for offer in OFFERS.values() if offer.id > paging.next]
    page = rest[: paging.limit]
    links = [Link(href=f"{root}/products", rel="self", type=JSON)]
    if page != rest:
        links.append(Link(href=f"{root}/products?limit={paging.limit}&next={page[-1].id}", rel="next", type=JSON))
    return ProductsCollection(products=[describe(each, root, can_search=bool(service)) for each in page], links=links)


@router.get("/products/{productId}")
async def read_product(offer: NamedOffer, root: Root, service: Service) -> Product:
    """One product."""
    return describe(offer, root, can_search=bool(service))


@router.get("/products/{productId}/conformance")
async def read_product_conformance(offer: NamedOffer, root: Root, service: Service) -> Conformance:
    """The geometries that a product takes, and whether it can be searched."""
    return Conformance(conforms_to=describe(offer, root, can_search=bool(service)).conformsTo)


@router.get("/products/{productId}/queryables")
async def read_queryables(offer: NamedOffer) -> dict[str, Any]:
    """What a filter may name, as a JSON Schema."""
    properties = {queryable.name: queryable.schema for queryable in offer.queryables}
    return {"title": offer.title, "type": "object", "properties": properties, "additionalProperties": False}


@router.get("/products/{productId}/order-parameters")
async def read_order_parameters(_: NamedOffer) -> dict[str, Any]:
    """What an order's `order_parameters` may hold, as a JSON Schema."""
    return Terms.model_json_schema()
