"""With TGU_TEST_BACKEND=docker: PostgreSQL, Kafka and a real Zeebe from testcontainers. It has never been run."""

import json
import random
import secrets
import threading
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime

import grpc
from pyzeebe.proto import gateway_pb2 as wire
from pyzeebe.proto.gateway_pb2_grpc import GatewayStub
from testcontainers.community.kafka import KafkaContainer
from testcontainers.community.postgres import PostgresContainer
from testcontainers.core.container import DockerContainer
from testcontainers.core.image import DockerImage

from support.checkout import ROOT
from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.bpmn import read_processes
from tgu_sandbox.decisions import decide
from tgu_sandbox.gateway import DECIDING_TASK
from tgu_sandbox.kafka import PARTITIONS, ApacheKafka
from tgu_sandbox.postgres import CRON_DATABASE, SUPERUSER, Cluster
from tgu_sandbox.processes import wait_until

ZEEBE_IMAGE = "camunda/zeebe:8.7.0"


class Postgres(ExitStack):
    """A `Cluster` that cannot be crashed."""

    def __enter__(self):
        self.password = secrets.token_hex(12)
        settings = Cluster(fsync="off", listen_addresses="*").settings
        del settings["unix_socket_directories"]  # the image's own set-up connects through the socket
        image = self.enter_context(DockerImage(ROOT, dockerfile_path="deployment/database.Dockerfile"))
        container = PostgresContainer(str(image), username=SUPERUSER, password=self.password, dbname="postgres")
        container.with_command(["postgres", *(f"--{name}={value}" for name, value in settings.items())])
        container.with_tmpfs_mount("/docker-entrypoint-initdb.d")  # the tests make their own roles and databases
        self.enter_context(container)
        self.address = f"{container.get_container_host_ip()}:{container.get_exposed_port(5432)}"
        return self

    def url(self, database=CRON_DATABASE, user=SUPERUSER):
        return f"postgresql://{user}:{self.password}@{self.address}/{database}"


class Kafka(KafkaContainer):
    create_topics = ApacheKafka.create_topics

    def start(self, timeout=180):
        self.with_envs(KAFKA_NUM_PARTITIONS=str(PARTITIONS), KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS="1000").with_kraft()
        super().start(timeout)
        self.bootstrap_servers = self.get_bootstrap_server()
        return self


@contextmanager
def zeebe(send_decision):
    """The address of a real engine, whose jobs are worked as the services downstream would work them."""
    with DockerContainer(ZEEBE_IMAGE).with_exposed_ports(26500) as container:
        address = f"{container.get_container_host_ip()}:{container.get_exposed_port(26500)}"
        with grpc.insecure_channel(address) as channel:
            gateway, stopping = GatewayStub(channel), threading.Event()
            wait_until(lambda: has_leader(gateway), "Zeebe to elect a leader", timeout=180, every=1)
            worker = threading.Thread(target=work_jobs, args=[gateway, send_decision, stopping])
            worker.start()
            try:
                yield address
            finally:
                stopping.set()
                worker.join()


def has_leader(gateway):
    with suppress(grpc.RpcError):
        brokers = gateway.Topology(wire.TopologyRequest(), timeout=5).brokers
        return any(partition.role == wire.Partition.LEADER for broker in brokers for partition in broker.partitions)


def work_jobs(gateway, send_decision, stopping):
    tasks = read_processes(BPMN_FILE.read_bytes())[BPMN_FILE.stem][None]
    while not stopping.wait(0.1):
        for task in tasks:
            # A negative request timeout turns long polling off.
            wanted = wire.ActivateJobsRequest(
                type=task, worker="tests", timeout=10_000, maxJobsToActivate=32, requestTimeout=-1
            )
            with suppress(grpc.RpcError):  # the job comes back when its timeout ends
                for job in [job for batch in gateway.ActivateJobs(wanted, timeout=10) for job in batch.jobs]:
                    if task == DECIDING_TASK:
                        send_decision(decide(json.loads(job.variables), datetime.now(UTC), 0, random.Random()))
                    gateway.CompleteJob(wire.CompleteJobRequest(jobKey=job.key, variables="{}"), timeout=10)
