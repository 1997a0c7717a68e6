"""Private Kafka brokers: librdkafka's mock, which needs no Java, and the real one from Maven Central."""

import base64
import fcntl
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from tgu_bridge.errors import UserError
from tgu_sandbox.processes import LOOPBACK, free_port, stop_process, wait_until

PARTITIONS = 4  # what the mock gives every topic
TIMEOUT = 60
POM = Path(__file__).with_name("kafka-pom.xml")
JVM_OPTIONS = (
    "-Xmx384m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
)


class KafkaUnavailableError(UserError):
    """Apache Kafka cannot run on this machine: Java 17, Maven or Maven Central is out of reach."""


def client_config(bootstrap: str) -> dict[str, Any]:
    """A quiet client that comes back quickly after a broker's restart."""
    return {"bootstrap.servers": bootstrap, "log_level": 0, "reconnect.backoff.max.ms": 500}


class EmbeddedKafka:
    """Lives in this process, serves others over TCP, and keeps the last 5 MiB of each partition in memory."""

    bootstrap_servers: str

    def __enter__(self) -> Self:
        self._owner = Producer({"test.mock.num.brokers": 1, "log_level": 0})
        (broker,) = self._owner.list_topics(timeout=TIMEOUT).brokers.values()
        self.bootstrap_servers = f"{broker.host}:{broker.port}"
        return self

    def __exit__(self, *_: object) -> None:
        del self._owner  # the broker ends with the client that owns it

    def create_topics(self, names: Iterable[str]) -> None:
        for name in names:
            self._owner.list_topics(name, timeout=TIMEOUT)  # the mock creates whatever it is asked about


class ApacheKafka:
    """One KRaft node in a child JVM. It keeps its ports and data across `stop`, `kill` and `start`."""

    bootstrap_servers: str

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._java = [_find("java"), *JVM_OPTIONS, "-cp", f"{fetch_jars()}/*"]
        with ExitStack() as cleanup:
            self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tgu-kafka-")))
            cleanup.callback(self.kill)
            self._port = free_port()
            self.bootstrap_servers = f"{LOOPBACK}:{self._port}"
            self._format_storage()
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        if self._process is not None:
            return
        log = self._folder / "kafka.log"
        with log.open("wb") as output:
            command = [*self._java, "kafka.Kafka", "server.properties"]
            process = self._process = subprocess.Popen(command, cwd=self._folder, stdout=output, stderr=output)

        def listening() -> bool:
            if process.poll() is not None:
                raise RuntimeError(f"Kafka stopped while starting:\n{log.read_text()[-2000:]}")
            with socket.socket() as probe:
                return probe.connect_ex((LOOPBACK, self._port)) == 0

        wait_until(listening, "Kafka to listen", timeout=3 * TIMEOUT, every=0.1)
        admin = AdminClient(client_config(self.bootstrap_servers))
        wait_until(lambda: admin.list_topics(timeout=TIMEOUT).brokers, "Kafka to serve")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self._process is not None:
            stop_process(self._process, how)
            self._process = None

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def create_topics(self, names: Iterable[str]) -> None:
        admin = AdminClient(client_config(self.bootstrap_servers))
        wanted = set(names) - admin.list_topics(timeout=TIMEOUT).topics.keys()
        if not wanted:
            return
        for created in admin.create_topics([NewTopic(name, PARTITIONS) for name in wanted]).values():
            created.result(TIMEOUT)
        wait_until(lambda: wanted <= admin.list_topics(timeout=TIMEOUT).topics.keys(), "the new topics")

    def _format_storage(self) -> None:
        controller = f"{LOOPBACK}:{wait_until(lambda: {free_port()} - {self._port}, 'a second port').pop()}"
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.bootstrap_servers},CONTROLLER://{controller}",
            "log.dirs": "data",
            "num.partitions": PARTITIONS,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.dedupe.buffer.size": 2**21,
            # A killed node may register again only when its old session has run out.
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 250,
        }
        (self._folder / "server.properties").write_text("".join(f"{k}={v}\n" for k, v in properties.items()))
        cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        command = [*self._java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c"]
        done = subprocess.run([*command, "server.properties"], cwd=self._folder, capture_output=True, text=True)
        if "UnsupportedClassVersionError" in done.stderr:
            raise KafkaUnavailableError(f"Apache Kafka needs Java 17 or later, and {self._java[0]} is older")
        if done.returncode:
            raise RuntimeError(f"Kafka could not format its storage:\n{done.stdout}{done.stderr}")


def fetch_jars() -> Path:
    """The folder of Kafka's jars in the user's cache. It appears whole or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tgu"
    jars = cache / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if jars.is_dir():
            return jars
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            shutil.copy(POM, Path(scratch, "pom.xml"))
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
            done = subprocess.run([_find("mvn"), "-B", "-q", *goal], cwd=scratch, capture_output=True, text=True)
            if done.returncode:
                cause = (done.stdout + done.stderr).strip().partition("\n")[0]
                raise KafkaUnavailableError(f"Apache Kafka could not be fetched from Maven Central: {cause}")
            Path(scratch, "jars").rename(jars)
    return jars


def _find(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise KafkaUnavailableError(f"Apache Kafka needs {program}. On Debian or Ubuntu: sudo apt-get install maven")


def produce(bootstrap: str, topic: str, records: Iterable[tuple[str | bytes | None, str | bytes | None]]) -> None:
    """Send (key, value) pairs, and return once the broker holds them all."""
    reports: list[KafkaError | None] = []
    producer = Producer(
        client_config(bootstrap)
        | {
            "enable.idempotence": True,
            "partitioner": "murmur2_random",
            "message.timeout.ms": TIMEOUT * 1000,
            "message.max.bytes": 10**8,  # the broker's limit is the one that counts
            "queue.buffering.max.messages": 0,
        }
    )
    for key, value in records:
        producer.produce(topic, value, key, on_delivery=lambda error, _: reports.append(error))
    producer.flush()
    if failure := next((error for error in reports if error is not None), None):
        raise KafkaException(failure)


def read_topic(bootstrap: str, topic: str) -> list[Message]:
    """Every record now in the topic, partition by partition. It joins no group and commits nothing."""
    reading = {"group.id": "unused", "enable.auto.commit": False, "enable.partition.eof": True, "fetch.wait.max.ms": 10}
    records = []
    with closing(Consumer(client_config(bootstrap) | reading)) as consumer:
        unread = set(consumer.list_topics(topic, timeout=TIMEOUT).topics[topic].partitions)
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unread])
        deadline = time.monotonic() + TIMEOUT
        while unread:
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {TIMEOUT} s for the end of {topic}")
            for message in consumer.consume(10_000, timeout=0.02):
                if (error := message.error()) is None:
                    records.append(message)
                elif error.code() == KafkaError._PARTITION_EOF:
                    unread.discard(message.partition())
    return sorted(records, key=lambda record: (record.partition(), record.offset()))
