"""Orders, which are requests. The database writes the replies; the standard's models describe them."""

from typing import Annotated

from fastapi import Query, Response
from stapi_pydantic import Order, OrderCollection, OrderStatus, OrderStatuses

from tgu_bridge.http.imaging.outputs import GeoJsonResponse
from tgu_bridge.http.imaging.requests import RequestId
from tgu_bridge.http.routing import Db, json_response, new_router
from tgu_bridge.http.stapi.inputs import PREFIX, NewOrder, OrderPaging, Root, StatusPaging
from tgu_bridge.http.stapi.products import NamedOffer

router = new_router(PREFIX, "stapi")


@router.post(
    "/products/{productId}/orders", status_code=201, response_model=Order[OrderStatus], response_class=GeoJsonResponse
)
async def create_order(database: Db, offer: NamedOffer, root: Root, order: NewOrder) -> Response:
    """Order imaging of an area."""
    [(order_id, document)] = await database.call("imaging.api_stapi_create_order", offer.id, order.for_sql(offer), root)
    return GeoJsonResponse(document, 201, {"Location": f"{root}/orders/{order_id}"})


@router.get("/orders", response_model=OrderCollection[OrderStatus], response_class=GeoJsonResponse)
async def list_orders(database: Db, root: Root, paging: Annotated[OrderPaging, Query()]) -> Response:
    """Every request, however it was made, newest first."""
    return GeoJsonResponse(await database.value("imaging.api_stapi_orders", paging.limit, paging.next, root))


@router.get("/orders/{id}", response_model=Order[OrderStatus], response_class=GeoJsonResponse)
async def read_order(database: Db, root: Root, order_id: RequestId) -> Response:
    """An order with its present status and limits."""
    return GeoJsonResponse(await database.value("imaging.api_stapi_order", order_id, root))


@router.get("/orders/{id}/statuses", response_model=OrderStatuses[OrderStatus])
async def list_statuses(
    database: Db, root: Root, order_id: RequestId, paging: Annotated[StatusPaging, Query()]
) -> Response:
    """Each status that an order has had, newest first."""
    return json_response(await database.value("imaging.api_stapi_statuses", order_id, paging.limit, paging.next, root))
