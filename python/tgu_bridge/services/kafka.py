"""What every Kafka client of the pod shares."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from confluent_kafka import Consumer, KafkaException, Producer
from pydantic import SecretStr

from tgu_bridge.errors import UserError
from tgu_bridge.liveness import note_progress
from tgu_bridge.settings import KafkaSettings

POLL_SECONDS = 0.2

T = TypeVar("T")


def client_properties(settings: KafkaSettings) -> dict[str, Any]:
    """The user's librdkafka properties, over defaults that notice a new topic or a restarted broker soon."""
    defaults = {
        "bootstrap.servers": settings.kafka_bootstrap_servers,
        "client.id": "tgu",
        "reconnect.backoff.max.ms": 2000,
        "topic.metadata.refresh.interval.ms": 10_000,
        "logger": logging.getLogger("librdkafka"),
    }
    return defaults | {
        name: value.get_secret_value() if isinstance(value, SecretStr) else value
        for name, value in settings.kafka_properties.items()
    }


def producer_properties(settings: KafkaSettings) -> dict[str, Any]:
    # A missing topic must be reported before the message times out, or it would look like an outage for ever.
    tuning = {"message.timeout.ms": 30_000, "topic.metadata.propagation.max.ms": 10_000}
    like_java = {"partitioner": "murmur2_random"}
    guarantees = {"enable.idempotence": True, "acks": "all"}
    return tuning | like_java | client_properties(settings) | guarantees


def consumer_properties(settings: KafkaSettings, group: str) -> dict[str, Any]:
    tuning = {
        "auto.offset.reset": "earliest",
        "auto.commit.interval.ms": 500,
        "statistics.interval.ms": 5000,  # keeps the cached start of each partition current
        "queued.max.messages.kbytes": 8192,
        "fetch.queue.backoff.ms": 10,
    }
    # librdkafka commits only what store_offsets has given it: in the background, at a rebalance and on close.
    guarantees = {"enable.auto.offset.store": False, "enable.auto.commit": True, "group.id": group}
    return tuning | client_properties(settings) | guarantees


def max_poll_seconds(settings: KafkaSettings) -> float:
    """How long a consumer may go between polls before it loses its partitions."""
    return int(client_properties(settings).get("max.poll.interval.ms", 300_000)) / 1000


def check_properties(settings: KafkaSettings) -> None:
    """librdkafka judges its properties when a client is made. These are given no broker to connect to."""
    offline = {"bootstrap.servers": None, "log_level": 0}
    try:
        Producer(producer_properties(settings) | offline)
        Consumer(consumer_properties(settings, "check") | offline).close()
    except KafkaException as error:
        raise UserError(f"TGU_KAFKA_PROPERTIES: {error.args[0].str()}") from None
    except (TypeError, ValueError) as error:
        raise UserError(f"TGU_KAFKA_PROPERTIES: {error}") from None


class ClientThread(ThreadPoolExecutor):
    """One thread per client keeps its blocking calls in order, and off the event loop."""

    def __init__(self) -> None:
        super().__init__(max_workers=1, thread_name_prefix="kafka")

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        note_progress()
        return await asyncio.wrap_future(self.submit(function, *arguments))
