"""A stand-in Zeebe gateway: the real gRPC API, a record of every start, and faults to switch on."""

import itertools
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from pyzeebe.proto import gateway_pb2 as wire
from pyzeebe.proto.gateway_pb2_grpc import GatewayServicer, add_GatewayServicer_to_server

from tgu_sandbox.bpmn import Paths, read_processes
from tgu_sandbox.decisions import DECISION_TOPIC, DecisionSender, decide
from tgu_sandbox.processes import LOOPBACK

FIRST_KEY = 2**51 + 1  # Zeebe's keys are partition * 2^51 + counter
ATTEMPT = "satellitePlanAttemptId"
DECIDING_TASK = "sendSatellitePlan"
DEFAULT_TENANT = "<default>"
VERSION = "8.8.0-stand-in"
MAX_CALLS_AT_ONCE = 512  # a hanging call holds a thread


@dataclass
class Faults:
    """Set a field at any time; `Gateway.heal` clears them all. Only `hang_probes` touches Topology."""

    refuse: grpc.StatusCode | None = None  # answer with this status and make no instance
    push_back: bool = False  # refuse as an overloaded broker does
    hang: bool = False  # make no instance until this is cleared, and none if the caller gives up first
    hang_after_create: bool = False
    cut_after_create: bool = False  # make the instance, then answer UNAVAILABLE as a broken connection does
    silent: bool = False  # make the instance and lose its decision
    lose_decisions: int = 0  # as `silent`, for this many instances
    swallow_attempts: int = 0  # answer every call of this many attempts with UNAVAILABLE, and make no instance
    hang_probes: bool = False


@dataclass
class Call:
    """One CreateProcessInstance or PublishMessage. `status` is None while it runs."""

    process_id: str  # or the message's name
    variables: dict[str, Any]
    received_at: float  # time.monotonic()
    status: grpc.StatusCode | None = None
    by_message: bool = False


@dataclass
class Instance:
    key: int
    process_id: str
    variables: dict[str, Any]
    received_at: float
    tasks: tuple[str, ...] = ()
    decision: dict[str, Any] | None = None
    state: str = "ACTIVE"  # this and the next are what the REST API shows
    incident: str | None = None


@dataclass(frozen=True)
class Definition:
    key: int
    version: int
    paths: Paths
    document: bytes


class _Refusal(Exception):
    def __init__(self, status: grpc.StatusCode, details: str) -> None:
        super().__init__(details)
        self.status = status


class Gateway(GatewayServicer):
    """Threaded rather than asyncio, because grpc.aio cannot share a process with a client on another loop.

    `on_create` is called with each new instance, before its tasks run and before the reply. It may block.
    Set `authorization` to demand that header, and `tenant_id` to turn multi-tenancy on.
    """

    address: str

    def __init__(
        self,
        kafka_bootstrap: str | None = None,
        *,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
        reject_rate: float = 0.0,
        seed: int = 0,
        decision_topic: str = DECISION_TOPIC,
        first_key: int = FIRST_KEY,
        on_create: Callable[[Instance], object] | None = None,
    ) -> None:
        self.now = now
        self.reject_rate = reject_rate
        self.on_create = on_create
        self.version = VERSION
        self.authorization: str | None = None
        self.tenant_id = DEFAULT_TENANT
        self.faults = Faults()
        self.definitions: dict[str, Definition] = {}
        self.calls: list[Call] = []
        self.instances: list[Instance] = []
        self.silenced: list[str | None] = []  # the attempt ids whose decisions were lost
        self.swallowed: list[str | None] = []  # the attempt ids whose calls are all lost
        self._kafka_bootstrap = kafka_bootstrap
        self._decision_topic = decision_topic
        self._chance = random.Random(seed)
        self._instance_keys = itertools.count(first_key)
        self._deployment_keys = itertools.count(2 * 2**51 + 1)
        self._message_deadlines: dict[tuple[str, str, str], datetime] = {}
        self._sender: DecisionSender | None = None
        self._server: grpc.Server | None = None
        self._port = 0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self.start()
        if self._kafka_bootstrap:
            self._sender = DecisionSender(self._kafka_bootstrap, self._decision_topic)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._sender:
            self._sender.close()

    def start(self) -> None:
        if self._server:
            return
        self._threads = ThreadPoolExecutor(MAX_CALLS_AT_ONCE, "gateway")
        server = grpc.server(self._threads, options=[("grpc.so_reuseport", 0)])
        add_GatewayServicer_to_server(self, server)
        checks = health.HealthServicer()
        checks.set("gateway_protocol.Gateway", health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        self._port = server.add_insecure_port(f"{LOOPBACK}:{self._port}")
        self.address = f"{LOOPBACK}:{self._port}"
        server.start()
        self._server = server

    def stop(self) -> None:
        """Cut the calls in flight and close the port. The records stay, and decisions still go out."""
        if self._server:
            self._server.stop(None).wait()
            self._threads.shutdown(wait=False)
            self._server = None

    def heal(self) -> None:
        self.faults = Faults()

    def deploy(self, path: Path) -> None:
        self._define(path.name, path.read_bytes())

    @property
    def is_up(self) -> bool:
        return self._server is not None

    @property
    def undelivered_decisions(self) -> int:
        return self._sender.undelivered if self._sender else 0

    def admits(self, authorization: object) -> bool:
        return self.authorization in (None, authorization)

    def duplicate_starts(self) -> list[str]:
        """The attempt ids that have two instances, or that came in a plain start and in any other call."""
        calls, instances = list(self.calls), list(self.instances)
        plain = {call.variables.get(ATTEMPT) for call in calls if not call.by_message}
        repeats = Counter(call.variables.get(ATTEMPT) for call in calls if call.variables.get(ATTEMPT) in plain)
        repeats |= Counter(instance.variables.get(ATTEMPT) for instance in instances)
        return [attempt for attempt, count in repeats.items() if attempt is not None and count > 1]

    def Topology(self, request: wire.TopologyRequest, context: grpc.ServicerContext) -> wire.TopologyResponse:
        self._authenticate(context)
        _hang(context, lambda: self.faults.hang_probes)
        partition = wire.Partition(partitionId=1, role=wire.Partition.LEADER, health=wire.Partition.HEALTHY)
        broker = wire.BrokerInfo(host=LOOPBACK, port=self._port, partitions=[partition], version=self.version)
        return wire.TopologyResponse(
            brokers=[broker], clusterSize=1, partitionsCount=1, replicationFactor=1, gatewayVersion=self.version
        )

    def DeployResource(
        self, request: wire.DeployResourceRequest, context: grpc.ServicerContext
    ) -> wire.DeployResourceResponse:
        self._authenticate(context)
        try:
            self._check_tenant(request.tenantId)
            made = [made for resource in request.resources for made in self._define(resource.name, resource.content)]
        except (ValueError, _Refusal) as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        return wire.DeployResourceResponse(key=next(self._deployment_keys), deployments=made, tenantId=self.tenant_id)

    def CreateProcessInstance(
        self, request: wire.CreateProcessInstanceRequest, context: grpc.ServicerContext
    ) -> wire.CreateProcessInstanceResponse:
        call = Call(request.bpmnProcessId, {}, time.monotonic())
        with self._starting(call, request.variables, request.tenantId, context):
            if (definition := self.definitions.get(call.process_id)) is None:
                raise _Refusal(grpc.StatusCode.NOT_FOUND, f"No process is deployed with the id {call.process_id!r}")
            if None not in definition.paths:
                raise _Refusal(grpc.StatusCode.FAILED_PRECONDITION, "The process has no plain start event")
            instance = self._run(call.process_id, definition.paths[None], call)
        return wire.CreateProcessInstanceResponse(
            processDefinitionKey=definition.key,
            bpmnProcessId=call.process_id,
            version=definition.version,
            processInstanceKey=instance.key,
            tenantId=self.tenant_id,
        )

    def PublishMessage(
        self, request: wire.PublishMessageRequest, context: grpc.ServicerContext
    ) -> wire.PublishMessageResponse:
        """Succeeds even if no process starts on the message, as Zeebe does.

        Zeebe holds a second message of a correlation key until the first instance ends. Here it starts at once.
        """
        call = Call(request.name, {}, time.monotonic(), by_message=True)
        with self._starting(call, request.variables, request.tenantId, context):
            if request.messageId:
                self._reserve_message_id(request)
            for process_id, definition in list(self.definitions.items()):
                if request.name in definition.paths:
                    self._run(process_id, definition.paths[request.name], call)
        return wire.PublishMessageResponse(key=next(self._deployment_keys), tenantId=self.tenant_id)

    def _authenticate(self, context: grpc.ServicerContext) -> None:
        if not self.admits(dict(context.invocation_metadata()).get("authorization")):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "The credentials are missing or wrong")

    def _check_tenant(self, tenant_id: str) -> None:
        if (tenant_id or DEFAULT_TENANT) != self.tenant_id:
            raise _Refusal(grpc.StatusCode.INVALID_ARGUMENT, f"The tenant {tenant_id!r} is not valid here")

    def _reserve_message_id(self, message: wire.PublishMessageRequest) -> None:
        identity, now = (message.name, message.correlationKey, message.messageId), self.now()
        with self._lock:
            if self._message_deadlines.get(identity, now) > now:
                raise _Refusal(grpc.StatusCode.ALREADY_EXISTS, "A message with this id is still alive")
            self._message_deadlines[identity] = now + timedelta(milliseconds=message.timeToLive)

    @contextmanager
    def _starting(self, call: Call, variables: str, tenant_id: str, context: grpc.ServicerContext) -> Iterator[None]:
        """Records the call, and lets the faults strike before and after it takes effect."""
        self._authenticate(context)
        try:
            try:
                call.variables = {**json.loads(variables or "{}")}
            except (ValueError, TypeError):
                raise _Refusal(grpc.StatusCode.INVALID_ARGUMENT, "The variables are not a JSON object") from None
            finally:
                self.calls.append(call)
            self._check_tenant(tenant_id)
            if _hang(context, lambda: self.faults.hang):
                raise _Refusal(grpc.StatusCode.CANCELLED, "The caller gave up")
            if self.faults.push_back:
                raise _Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, "Reached maximum capacity of requests handled")
            if refusal := self.faults.refuse:
                raise _Refusal(refusal, "Refused by the stand-in")
            if self._swallows(call):
                raise _Refusal(grpc.StatusCode.UNAVAILABLE, "Connection reset")
            yield
            if _hang(context, lambda: self.faults.hang_after_create):
                raise _Refusal(grpc.StatusCode.CANCELLED, "The caller gave up")
            if self.faults.cut_after_create:
                raise _Refusal(grpc.StatusCode.UNAVAILABLE, "Connection reset")
        except _Refusal as error:
            call.status = error.status
            context.abort(error.status, str(error))
        call.status = grpc.StatusCode.OK

    def _swallows(self, call: Call) -> bool:
        attempt = call.variables.get(ATTEMPT)
        with self._lock:
            if self.faults.swallow_attempts and attempt not in self.swallowed:
                self.faults.swallow_attempts -= 1
                self.swallowed.append(attempt)
        return attempt in self.swallowed

    def _define(self, name: str, document: bytes) -> list[wire.Deployment]:
        deployments = []
        for process_id, paths in read_processes(document).items():
            latest = self.definitions.get(process_id)
            if latest is None or latest.document != document:
                version = latest.version + 1 if latest else 1
                latest = Definition(next(self._deployment_keys), version, paths, document)
                self.definitions[process_id] = latest
            process = wire.ProcessMetadata(
                bpmnProcessId=process_id,
                version=latest.version,
                processDefinitionKey=latest.key,
                resourceName=name,
                tenantId=self.tenant_id,
            )
            deployments.append(wire.Deployment(process=process))
        return deployments

    def _run(self, process_id: str, tasks: tuple[str, ...], call: Call) -> Instance:
        silent = self.faults.silent  # read before the instance shows, so that a test may clear it on seeing one
        with self._lock:
            if self.faults.lose_decisions:
                self.faults.lose_decisions -= 1
                silent = True
            if silent:
                self.silenced.append(call.variables.get(ATTEMPT))
            instance = Instance(next(self._instance_keys), process_id, call.variables, call.received_at)
            self.instances.append(instance)
        if hook := self.on_create:
            hook(instance)
        for task in tasks:
            if task == DECIDING_TASK and not silent:
                decision = decide(instance.variables, self.now(), self.reject_rate, self._chance)
                if self._sender:
                    self._sender.send(decision)
                instance.decision = decision
            instance.tasks += (task,)
        if not silent:
            instance.state = "COMPLETED"
        return instance


def _hang(context: grpc.ServicerContext, hanging: Callable[[], bool]) -> bool:
    """Wait while the fault lasts. True if the caller went away meanwhile."""
    while hanging():
        time.sleep(0.02)
        if not context.is_active():
            return True
    return False
