"""Opportunity search."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from psycopg.types.json import Jsonb
from stapi_pydantic import OpportunityCollection, OpportunityProperties

from tgu_bridge.errors import BadInput
from tgu_bridge.http.imaging.outputs import GeoJsonResponse
from tgu_bridge.http.routing import Db, new_router
from tgu_bridge.http.stapi.inputs import PREFIX, OpportunitySearch, Root
from tgu_bridge.http.stapi.products import NamedOffer
from tgu_bridge.services.opportunities import Opportunities, Search

router = new_router(PREFIX, "stapi")


async def _service(request: Request) -> Opportunities | None:
    service: Opportunities | None = request.app.state.opportunities
    return service


Service = Annotated[Opportunities | None, Depends(_service)]


@router.post(
    "/products/{productId}/opportunities",
    response_model=OpportunityCollection[Any, OpportunityProperties],
    response_class=GeoJsonResponse,
)
async def search_opportunities(
    database: Db, service: Service, offer: NamedOffer, root: Root, search: OpportunitySearch
) -> Response:
    """When an area can be imaged and there is still time to task it, soonest first."""
    if service is None:
        raise HTTPException(404, "there is no opportunity search, because TGU_OPPORTUNITIES_URL is not set")
    body, area, found = search.for_sql(offer), None, []
    for question in await database.call("ops.stapi_question", offer.id, body):
        area, wanted = question.area, question._asdict()
        wanted["limit"] = wanted.pop("most")  # a reserved word in SQL
        try:
            found = [each.model_dump(mode="json") for each in await service.search(Search(**wanted))]
        except BadInput as error:
            raise HTTPException(422, str(error)) from None
    page = await database.value("ops.stapi_answer", offer.id, body, area, Jsonb(found), root)
    return GeoJsonResponse(page, headers={"Preference-Applied": "wait"})
