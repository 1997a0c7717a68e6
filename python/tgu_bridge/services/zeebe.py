"""The Zeebe gateway. Every call has a deadline and none is retried: a repeated start is a doubled plan."""

import asyncio
import time
from pathlib import Path
from typing import NamedTuple, Self

import grpc
from pyzeebe import (
    ZeebeClient,
    create_insecure_channel,
    create_oauth2_client_credentials_channel,
    create_secure_channel,
)
from pyzeebe.grpc_internals.types import DeployResourceResponse, TopologyResponse

from tgu_bridge.db.connection import Row
from tgu_bridge.errors import UserError
from tgu_bridge.metrics import OUTSIDE_CALLS
from tgu_bridge.settings import ZeebeSettings
from tgu_bridge.wire.text import clean_text
from tgu_bridge.wire.times import zoneless

PROBE_SECONDS = 3
# gRPC's own back-off reaches two minutes, during which nothing would be issued.
CHANNEL_OPTIONS = (("grpc.max_reconnect_backoff_ms", 2000),)

Partition = TopologyResponse.BrokerInfo.Partition


class GatewayError(UserError):
    pass


class Reply(NamedTuple):
    """How a start ended, as a gRPC status name. What that means for the attempt is decided in SQL."""

    code: str
    instance_key: int | None = None
    detail: str | None = None


def failure(error: Exception) -> Reply:
    if isinstance(error, TimeoutError):
        return Reply("DEADLINE_EXCEEDED", detail="no answer in time")
    cause = getattr(error, "grpc_error", error.__cause__)
    if isinstance(cause, grpc.aio.AioRpcError):
        return Reply(cause.code().name, detail=clean_text(cause.details() or ""))
    return Reply("UNKNOWN", detail=type(error).__name__)


def open_channel(settings: ZeebeSettings) -> grpc.aio.Channel:
    if not (settings.zeebe_tls or settings.zeebe_ca_file or settings.zeebe_oauth_url):
        return create_insecure_channel(settings.zeebe_address, CHANNEL_OPTIONS)
    tls = grpc.ssl_channel_credentials(settings.zeebe_ca_file.read_bytes() if settings.zeebe_ca_file else None)
    if not (settings.zeebe_client_id and settings.zeebe_client_secret):
        return create_secure_channel(settings.zeebe_address, CHANNEL_OPTIONS, tls)
    return create_oauth2_client_credentials_channel(
        grpc_address=settings.zeebe_address,
        client_id=settings.zeebe_client_id,
        client_secret=settings.zeebe_client_secret.get_secret_value(),
        authorization_server=str(settings.zeebe_oauth_url),
        scope=settings.zeebe_scope,
        audience=settings.zeebe_audience,
        channel_credentials=tls,
        channel_options=CHANNEL_OPTIONS,
    )


class Zeebe:
    def __init__(self, settings: ZeebeSettings) -> None:
        self.settings = settings

    async def __aenter__(self) -> Self:
        self.channel = open_channel(self.settings)
        # Any other value counts failures and then closes the channel for good.
        self.client = ZeebeClient(self.channel, max_connection_retries=-1)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.channel.close(None)

    def unavailable(self, error: Exception) -> GatewayError:
        reply = failure(error)
        return GatewayError(f"the Zeebe gateway at {self.settings.zeebe_address}: {reply.code}: {reply.detail}")

    async def probe(self) -> TopologyResponse:
        """Raises GatewayError unless the gateway answers and has a partition to start a process on."""
        try:
            async with asyncio.timeout(min(PROBE_SECONDS, self.settings.zeebe_timeout_seconds)):
                topology = await self.client.topology()
        except Exception as error:
            raise self.unavailable(error) from None
        partitions = [partition for broker in topology.brokers for partition in broker.partitions]
        if not any(partition.role == Partition.PartitionBrokerRole.LEADER for partition in partitions):
            raise GatewayError(f"the Zeebe gateway at {self.settings.zeebe_address} knows no partition with a leader")
        return topology

    async def start(self, order: Row) -> Reply:
        zone = self.settings.wire_timezone
        variables = {
            "spacecraftId": order.spacecraft_id,
            "satellitePlanId": str(order.plan_id),
            "satellitePlanAttemptId": str(order.attempt_id),
            "planStartTime": zoneless(order.start_time, zone),
            "planEndTime": zoneless(order.end_time, zone),
            "kppId": order.kpp_id,
        }
        began = time.monotonic()
        try:
            async with asyncio.timeout(self.settings.zeebe_timeout_seconds):
                instance = await self.client.run_process(self.settings.zeebe_process_id, variables)
            reply = Reply("OK", instance.process_instance_key)
        except Exception as error:
            reply = failure(error)
        OUTSIDE_CALLS.labels("Zeebe", "ok" if reply.code == "OK" else "error").observe(time.monotonic() - began)
        return reply

    async def deploy(self, file: Path) -> DeployResourceResponse:
        try:
            async with asyncio.timeout(self.settings.zeebe_timeout_seconds):
                return await self.client.deploy_resource(file)
        except Exception as error:
            raise self.unavailable(error) from None
