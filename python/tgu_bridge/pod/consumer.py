"""Consumes one topic. An offset is stored only after the database has applied its message, or has kept it.

While the database is down the batch in hand is tried again and nothing more is polled. If that outlasts
max.poll.interval.ms, the pod leaves the group, so that a pod which can reach the database takes its partitions.
"""

import asyncio
import json
from collections.abc import Sequence
from contextvars import Context

import structlog
from confluent_kafka import Consumer, KafkaException, Message

from tgu_bridge.db.connection import Database
from tgu_bridge.metrics import CONSUMER_LAG
from tgu_bridge.pod.inbox import Inbox, Received
from tgu_bridge.pod.topics import Inbound
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.kafka import POLL_SECONDS, ClientThread, consumer_properties
from tgu_bridge.settings import KafkaSettings

log = structlog.get_logger()


class TopicConsumer:
    def __init__(self, inbound: Inbound, settings: KafkaSettings, database: Database, wakeups: Wakeups) -> None:
        self.inbound = inbound
        self.settings = settings
        self.inbox = Inbox(inbound, settings, database, wakeups)
        self.wakeups = wakeups
        self.topic = inbound.topic(settings)

    def open(self) -> Consumer:
        properties = consumer_properties(self.settings, self.inbound.group(self.settings))
        consumer = Consumer(properties | {"stats_cb": self.note_lag})
        consumer.subscribe([self.topic])
        return consumer

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.inbox.retry_waiting(), context=Context())
            await self.consume()

    async def consume(self) -> None:
        consumer, thread = self.open(), ClientThread()
        try:
            while not self.wakeups.stopping.is_set():
                if messages := await thread.call(self.poll, consumer):
                    await self.inbox.receive(
                        [Received(self.topic, m.partition(), m.offset(), m.key(), m.value()) for m in messages]
                    )
                    self.store_offsets(consumer, messages)
        finally:
            await thread.call(consumer.close)
            thread.shutdown()

    def poll(self, consumer: Consumer) -> list[Message]:
        """Waits for one message, and takes those that have come with it."""
        first = consumer.poll(POLL_SECONDS)
        messages = []
        for message in [] if first is None else [first, *consumer.consume(self.inbound.batch_size - 1, 0)]:
            if (error := message.error()) is None:
                messages.append(message)
            elif error.fatal():
                raise KafkaException(error)
            else:
                log.warning("Kafka reports a problem", topic=self.topic, cause=error.str())
        return messages

    def store_offsets(self, consumer: Consumer, messages: Sequence[Message]) -> None:
        for last in {message.partition(): message for message in messages}.values():
            try:
                consumer.store_offsets(last)
            except KafkaException as error:
                # The partition has gone to another pod, which applies these messages again, to no effect.
                log.info("offset not stored", topic=self.topic, partition=last.partition(), cause=error.args[0].str())

    def note_lag(self, statistics: str) -> None:
        partitions = json.loads(statistics)["topics"].get(self.topic, {}).get("partitions", {}).values()
        CONSUMER_LAG.labels(self.topic).set(
            sum(max(partition["consumer_lag_stored"], 0) for partition in partitions if partition["desired"])
        )
