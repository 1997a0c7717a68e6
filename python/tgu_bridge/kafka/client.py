"""What every Kafka client of the pod shares."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from confluent_kafka import KafkaException, Producer
from pydantic import SecretStr

from tgu_bridge.errors import UserError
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


def check_properties(settings: KafkaSettings) -> None:
    """librdkafka judges its properties when a client is made. This one is given no broker to connect to."""
    try:
        Producer(client_properties(settings) | {"bootstrap.servers": None})
    except KafkaException as error:
        raise UserError(f"TGU_KAFKA_PROPERTIES: {error.args[0].str()}") from None


class ClientThread(ThreadPoolExecutor):
    """One thread per client keeps its blocking calls in order, and off the event loop."""

    def __init__(self) -> None:
        super().__init__(max_workers=1, thread_name_prefix="kafka")

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self.submit(function, *arguments))
