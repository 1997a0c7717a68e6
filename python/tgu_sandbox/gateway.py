"""A stand-in Zeebe gateway: the real gRPC API, a record of every start, and faults to switch on."""

import itertools
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn, Self

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from pyzeebe.proto import gateway_pb2 as wire
from pyzeebe.proto.gateway_pb2_grpc import GatewayServicer, add_GatewayServicer_to_server

from tgu_sandbox.bpmn import read_processes
from tgu_sandbox.decisions import DECISION_TOPIC, DecisionSender, decide
from tgu_sandbox.processes import LOOPBACK

FIRST_KEY = 2**51 + 1  # Zeebe's keys are partition * 2^51 + counter
DECIDING_TASK = "sendSatellitePlan"
TENANT = "<default>"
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
    hang_probes: bool = False


@dataclass
class Call:
    """One CreateProcessInstance. `status` is None while it runs."""

    process_id: str
    variables: dict[str, Any]
    received_at: float  # time.monotonic()
    status: grpc.StatusCode | None = None


@dataclass
class Instance:
    key: int
    variables: dict[str, Any]
    received_at: float
    tasks: tuple[str, ...] = ()
    decision: dict[str, Any] | None = None


@dataclass(frozen=True)
class _Definition:
    key: int
    version: int
    tasks: tuple[str, ...]
    document: bytes


class Gateway(GatewayServicer):
    """Threaded rather than asyncio, because grpc.aio cannot share a process with a client on another loop.

    `on_create` is called with each new instance, before its tasks run and before the reply. It may block.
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
        self.faults = Faults()
        self.calls: list[Call] = []
        self.instances: list[Instance] = []
        self.silenced: list[str | None] = []  # the attempt ids whose decisions were lost
        self._kafka_bootstrap = kafka_bootstrap
        self._decision_topic = decision_topic
        self._chance = random.Random(seed)
        self._instance_keys = itertools.count(first_key)
        self._deployment_keys = itertools.count(2 * 2**51 + 1)
        self._definitions: dict[str, _Definition] = {}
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

    def duplicate_starts(self) -> list[str]:
        """The attempt ids that came in more than one call, whether or not it made an instance."""
        attempts = Counter(call.variables.get("satellitePlanAttemptId") for call in list(self.calls))
        return [attempt for attempt, calls in attempts.items() if attempt is not None and calls > 1]

    def Topology(self, request: wire.TopologyRequest, context: grpc.ServicerContext) -> wire.TopologyResponse:
        _hang(context, lambda: self.faults.hang_probes)
        partition = wire.Partition(partitionId=1, role=wire.Partition.LEADER, health=wire.Partition.HEALTHY)
        broker = wire.BrokerInfo(host=LOOPBACK, port=self._port, partitions=[partition], version="stand-in")
        return wire.TopologyResponse(
            brokers=[broker], clusterSize=1, partitionsCount=1, replicationFactor=1, gatewayVersion="stand-in"
        )

    def DeployResource(
        self, request: wire.DeployResourceRequest, context: grpc.ServicerContext
    ) -> wire.DeployResourceResponse:
        try:
            made = [made for resource in request.resources for made in self._define(resource.name, resource.content)]
        except ValueError as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        return wire.DeployResourceResponse(key=next(self._deployment_keys), deployments=made, tenantId=TENANT)

    def CreateProcessInstance(
        self, request: wire.CreateProcessInstanceRequest, context: grpc.ServicerContext
    ) -> wire.CreateProcessInstanceResponse:
        call = Call(request.bpmnProcessId, {}, time.monotonic())

        def fail(status: grpc.StatusCode, details: str) -> NoReturn:
            call.status = status
            context.abort(status, details)

        try:
            call.variables = {**json.loads(request.variables or "{}")}
        except (ValueError, TypeError):
            fail(grpc.StatusCode.INVALID_ARGUMENT, "The variables are not a JSON object")
        finally:
            self.calls.append(call)
        if _hang(context, lambda: self.faults.hang):
            fail(grpc.StatusCode.CANCELLED, "The caller gave up")
        if self.faults.push_back:
            fail(grpc.StatusCode.RESOURCE_EXHAUSTED, "Reached maximum capacity of requests handled")
        if refusal := self.faults.refuse:
            fail(refusal, "Refused by the stand-in")
        if (definition := self._definitions.get(call.process_id)) is None:
            fail(grpc.StatusCode.NOT_FOUND, f"No process is deployed with the id {call.process_id!r}")

        instance = self._run(definition, call)
        if _hang(context, lambda: self.faults.hang_after_create):
            fail(grpc.StatusCode.CANCELLED, "The caller gave up")
        if self.faults.cut_after_create:
            fail(grpc.StatusCode.UNAVAILABLE, "Connection reset")
        call.status = grpc.StatusCode.OK
        return wire.CreateProcessInstanceResponse(
            processDefinitionKey=definition.key,
            bpmnProcessId=call.process_id,
            version=definition.version,
            processInstanceKey=instance.key,
            tenantId=TENANT,
        )

    def _define(self, name: str, document: bytes) -> list[wire.Deployment]:
        deployments = []
        for process_id, tasks in read_processes(document).items():
            latest = self._definitions.get(process_id)
            if latest is None or latest.document != document:
                version = latest.version + 1 if latest else 1
                latest = _Definition(next(self._deployment_keys), version, tasks, document)
                self._definitions[process_id] = latest
            process = wire.ProcessMetadata(
                bpmnProcessId=process_id,
                version=latest.version,
                processDefinitionKey=latest.key,
                resourceName=name,
                tenantId=TENANT,
            )
            deployments.append(wire.Deployment(process=process))
        return deployments

    def _run(self, definition: _Definition, call: Call) -> Instance:
        silent = self.faults.silent  # read before the instance shows, so that a test may clear it on seeing one
        with self._lock:
            if self.faults.lose_decisions:
                self.faults.lose_decisions -= 1
                silent = True
            if silent:
                self.silenced.append(call.variables.get("satellitePlanAttemptId"))
            instance = Instance(next(self._instance_keys), call.variables, call.received_at)
            self.instances.append(instance)
        if hook := self.on_create:
            hook(instance)
        for task in definition.tasks:
            if task == DECIDING_TASK and not silent:
                decision = decide(instance.variables, self.now(), self.reject_rate, self._chance)
                if self._sender:
                    self._sender.send(decision)
                instance.decision = decision
            instance.tasks += (task,)
        return instance


def _hang(context: grpc.ServicerContext, hanging: Callable[[], bool]) -> bool:
    """Wait while the fault lasts. True if the caller went away meanwhile."""
    while hanging():
        time.sleep(0.02)
        if not context.is_active():
            return True
    return False
