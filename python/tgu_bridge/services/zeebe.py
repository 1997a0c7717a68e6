"""The Zeebe gateway. Every call has a deadline and none is retried here: only SQL may order a start again."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Self, TypeVar

import grpc
from pydantic_core import to_json
from pyzeebe import create_insecure_channel, create_secure_channel
from pyzeebe.proto import gateway_pb2 as wire
from pyzeebe.proto.gateway_pb2_grpc import GatewayStub

from tgu_bridge.db.connection import Row
from tgu_bridge.errors import UserError
from tgu_bridge.metrics import OUTSIDE_CALLS
from tgu_bridge.services.camunda_login import CamundaLogin
from tgu_bridge.settings import ZeebeSettings
from tgu_bridge.wire.text import clean_text
from tgu_bridge.wire.times import zoneless

ATTEMPT_VARIABLE = "satellitePlanAttemptId"
PROBE_SECONDS = 3
# gRPC's own back-off reaches two minutes, during which nothing would be issued.
CHANNEL_OPTIONS = (("grpc.max_reconnect_backoff_ms", 2000),)
NOT_SENT = "NOT_SENT"

Response = TypeVar("Response")


class Reply(NamedTuple):
    """How a call ended, as a gRPC status name or NOT_SENT. What that means for an attempt is decided in SQL."""

    code: str
    instance_key: int | None = None
    detail: str | None = None


class GatewayError(UserError):
    def __init__(self, address: str, code: str, detail: str) -> None:
        super().__init__(f"the Zeebe gateway at {address}: {code}: {detail}")
        self.reply = Reply(code, detail=detail)


def open_channel(settings: ZeebeSettings) -> grpc.aio.Channel:
    if not settings.gateway_uses_tls:
        return create_insecure_channel(settings.zeebe_address, CHANNEL_OPTIONS)
    tls = grpc.ssl_channel_credentials(settings.zeebe_ca_file.read_bytes() if settings.zeebe_ca_file else None)
    return create_secure_channel(settings.zeebe_address, CHANNEL_OPTIONS, tls)


class Zeebe:
    """Uses pyzeebe's generated stub, because its client cannot add a header."""

    def __init__(self, settings: ZeebeSettings) -> None:
        self.settings = settings
        self.login = CamundaLogin(settings)
        self.tenant = settings.zeebe_tenant_id or ""

    async def __aenter__(self) -> Self:
        await self.login.__aenter__()
        self.channel = open_channel(self.settings)
        self.stub: Any = GatewayStub(self.channel)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.channel.close(None)
        await self.login.__aexit__()

    async def probe(self) -> wire.TopologyResponse:
        """Raises GatewayError unless the gateway answers and has a partition to start a process on."""
        topology: wire.TopologyResponse = await self.call(self.stub.Topology, wire.TopologyRequest(), PROBE_SECONDS)
        roles = [partition.role for broker in topology.brokers for partition in broker.partitions]
        if wire.Partition.LEADER not in roles:
            raise GatewayError(self.settings.zeebe_address, "NO_LEADER", "it knows no partition with a leader")
        return topology

    async def deploy(self, name: str, document: bytes) -> int:
        """Returns the version that the process has now."""
        resources = [wire.Resource(name=name, content=document)]
        request = wire.DeployResourceRequest(resources=resources, tenantId=self.tenant)
        deployed: wire.DeployResourceResponse = await self.call(self.stub.DeployResource, request)
        return deployed.deployments[0].process.version

    async def start(self, order: Row, send_by: float = math.inf) -> Reply:
        """Sends nothing after the monotonic time `send_by`."""
        began = time.monotonic()
        try:
            if order.message_ttl_seconds is None:
                instance: wire.CreateProcessInstanceResponse = await self.call(
                    self.stub.CreateProcessInstance, self.creation(order), send_by=send_by
                )
                reply = Reply("OK", instance.processInstanceKey)
            else:
                await self.call(self.stub.PublishMessage, self.message(order), send_by=send_by)
                reply = Reply("OK")
        except GatewayError as error:
            reply = error.reply
        if reply.code != NOT_SENT:
            result = "ok" if reply.code == "OK" else "error"
            OUTSIDE_CALLS.labels("Zeebe", result).observe(time.monotonic() - began)
        return reply

    def creation(self, order: Row) -> wire.CreateProcessInstanceRequest:
        latest = -1
        return wire.CreateProcessInstanceRequest(
            bpmnProcessId=self.settings.zeebe_process_id,
            version=latest,
            variables=self.variables(order),
            tenantId=self.tenant,
        )

    def message(self, order: Row) -> wire.PublishMessageRequest:
        """While this message lives, Zeebe refuses another with the same name, key, id and tenant."""
        return wire.PublishMessageRequest(
            name=self.settings.zeebe_process_id,
            correlationKey=str(order.attempt_id),
            messageId=str(order.attempt_id),
            timeToLive=math.ceil(order.message_ttl_seconds * 1000),
            variables=self.variables(order),
            tenantId=self.tenant,
        )

    def variables(self, order: Row) -> str:
        zone = self.settings.wire_timezone
        variables = {
            "spacecraftId": order.spacecraft_id,
            "satellitePlanId": order.plan_id,
            ATTEMPT_VARIABLE: order.attempt_id,
            "planStartTime": zoneless(order.start_time, zone),
            "planEndTime": zoneless(order.end_time, zone),
            "contactStartTime": zoneless(order.contact_start, zone),
            "contactEndTime": zoneless(order.contact_end, zone),
            "kppId": order.kpp_id,
        }
        return to_json(variables).decode()

    async def call(
        self,
        method: Callable[..., Awaitable[Response]],
        request: object,
        seconds: float = math.inf,
        send_by: float = math.inf,
    ) -> Response:
        """Raises GatewayError, with the code NOT_SENT if it is certain that the request never left this pod."""
        address = self.settings.zeebe_address
        try:
            authorization = await self.login.authorization()
        except UserError as error:
            raise GatewayError(address, NOT_SENT, str(error)) from None
        if time.monotonic() >= send_by:
            raise GatewayError(address, NOT_SENT, "the pod was held up after its claim")
        try:
            async with asyncio.timeout(min(seconds, self.settings.zeebe_timeout_seconds)):
                return await method(request, metadata=tuple(authorization.items()))
        except TimeoutError:
            raise GatewayError(address, "DEADLINE_EXCEEDED", "no answer in time") from None
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.UNAUTHENTICATED:
                self.login.forget_token()
            raise GatewayError(address, error.code().name, clean_text(error.details() or "")) from None
