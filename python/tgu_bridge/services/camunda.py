"""Camunda's REST API, 8.8 and later, which is only read. Its search lags and hides what the login may not see."""

import json
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import Field

from tgu_bridge.errors import BadInput
from tgu_bridge.services.camunda_login import CamundaLogin, trusted_authorities
from tgu_bridge.services.fetching import Fetcher, NotFoundError, StatusError
from tgu_bridge.services.zeebe import ATTEMPT_VARIABLE
from tgu_bridge.settings import ZeebeSettings
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import CleanText, WireModel, validate

Item = TypeVar("Item", bound=WireModel)
Key = Annotated[int, Field(gt=0, lt=2**63)]


class Page(WireModel, Generic[Item]):
    items: list[Item]


class Instance(WireModel):
    process_instance_key: Key
    state: CleanText
    has_incident: bool = False


class Incident(WireModel):
    state: str
    error_type: CleanText | None = None
    error_message: CleanText | None = None
    element_id: CleanText | None = None


class Definition(WireModel):
    process_definition_key: Key
    version: int


class Camunda(Fetcher):
    def __init__(self, settings: ZeebeSettings) -> None:
        super().__init__("Camunda", {}, settings.zeebe_timeout_seconds, tls=trusted_authorities(settings))
        self.settings = settings
        self.login = CamundaLogin(settings)
        self.url = str(settings.camunda_url).rstrip("/").removesuffix("/v2") + "/v2"
        self.of_the_process = {"processDefinitionId": settings.zeebe_process_id}
        if settings.zeebe_tenant_id:
            self.of_the_process["tenantId"] = settings.zeebe_tenant_id

    async def __aenter__(self) -> Self:
        await self.login.__aenter__()
        return await super().__aenter__()

    async def __aexit__(self, *_: object) -> None:
        await super().__aexit__()
        await self.login.__aexit__()

    async def instances_of(self, attempt_id: object) -> list[Instance]:
        """At most two, which is one too many. A variable's value is matched as JSON text."""
        variables = [{"name": ATTEMPT_VARIABLE, "value": json.dumps(str(attempt_id))}]
        query = {"filter": self.of_the_process | {"variables": variables}, "page": {"limit": 2}}
        return await self.search("process-instances", query, Page[Instance])

    async def active_incident(self, instance: Instance) -> Incident | None:
        try:
            incidents = await self.search(
                f"process-instances/{instance.process_instance_key}/incidents", {}, Page[Incident]
            )
        except NotFoundError:
            return None
        return next((incident for incident in incidents if incident.state == "ACTIVE"), None)

    async def latest_definition(self) -> Definition | None:
        query = {"filter": self.of_the_process, "sort": [{"field": "version", "order": "DESC"}], "page": {"limit": 1}}
        return next(iter(await self.search("process-definitions", query, Page[Definition])), None)

    async def bpmn_of(self, definition: Definition) -> bytes:
        return await self.call("GET", f"process-definitions/{definition.process_definition_key}/xml", "text/xml, */*")

    async def search(self, collection: str, query: dict[str, Any], shape: type[Page[Item]]) -> list[Item]:
        body = await self.call("POST", f"{collection}/search", json=query)
        try:
            return validate(shape, read_json(body)).items
        except BadInput as error:
            raise BadInput(f"Camunda's reply is malformed: {error}") from None

    async def call(self, method: str, path: str, accept: str = "application/json", **options: Any) -> bytes:
        headers = {"Accept": accept} | await self.login.authorization()
        try:
            return await self.request(method, f"{self.url}/{path}", headers=headers, **options)
        except StatusError as error:
            if error.status == 401:
                self.login.forget_token()
            raise
