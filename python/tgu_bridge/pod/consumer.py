"""Consumes one topic. An offset is stored only after the database has applied its message, or has kept it.

While the database is down the batch in hand is tried again and nothing more is polled. If that outlasts
max.poll.interval.ms, the pod leaves the group, so that a pod which can reach the database takes its partitions.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from contextvars import Context

import structlog
from confluent_kafka import Consumer, KafkaException, Message, TopicPartition

from tgu_bridge.db.connection import Database
from tgu_bridge.pod.consumer_watch import ConsumerWatch, Loss
from tgu_bridge.pod.inbox import Inbox, Received
from tgu_bridge.pod.topics import Inbound
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.kafka import POLL_SECONDS, ClientThread, consumer_properties
from tgu_bridge.services.kafka_lag import LastError
from tgu_bridge.settings import KafkaSettings

COMMITTED_TIMEOUT_SECONDS = 10

log = structlog.get_logger()


class TopicConsumer:
    def __init__(self, inbound: Inbound, settings: KafkaSettings, database: Database, wakeups: Wakeups) -> None:
        self.inbound = inbound
        self.settings = settings
        self.database = database
        self.wakeups = wakeups
        self.watch = ConsumerWatch(inbound, settings, database, self.trouble)
        self.inbox = Inbox(inbound, settings, database, wakeups)
        self.topic = inbound.topic(settings)
        self.group = inbound.group(settings)
        self.last_error = LastError()
        self.next_offsets: dict[int, int] = {}
        self.applying_since: float | None = None

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            # In contexts of their own, so that their calls do not pass for this loop's progress.
            group.create_task(self.inbox.retry_waiting(), context=Context())
            watching = group.create_task(self.watch.run(), context=Context())
            await self.consume()
            watching.cancel()

    async def consume(self) -> None:
        consumer = Consumer(consumer_properties(self.settings, self.group) | {"error_cb": self.last_error})
        consumer.subscribe([self.topic], on_assign=lambda *_: self.next_offsets.clear())
        thread = ClientThread()
        try:
            while not self.wakeups.stopping.is_set():
                messages, losses = await thread.call(self.poll, consumer)
                if messages:
                    self.applying_since, self.last_error.text = time.monotonic(), None
                    await self.watch.report_losses(losses)
                    await self.inbox.receive(messages)
                    self.store_offsets(consumer, messages)
                    self.applying_since = None
        finally:
            await thread.call(consumer.close)
            thread.shutdown()

    def poll(self, consumer: Consumer) -> tuple[list[Received], list[Loss]]:
        """Waits for one message, and takes those that have come with it."""
        first = consumer.poll(POLL_SECONDS)
        if first is None:
            self.pass_markers(consumer)
            return [], []
        messages = []
        for message in [first, *consumer.consume(self.inbound.batch_size - 1, 0)]:
            if (error := message.error()) is None:
                messages.append(self.received(message))
            elif error.fatal():
                raise KafkaException(error)
            else:
                self.last_error(error)
                log.warning("Kafka reports a problem", topic=self.topic, cause=error.str())
        return messages, self.find_losses(consumer, messages)

    def received(self, message: Message) -> Received:
        return Received(self.topic, message.partition() or 0, message.offset() or 0, message.key(), message.value())

    def pass_markers(self, consumer: Consumer) -> None:
        """A transaction's end takes an offset and is never delivered, so it would count as lag for ever."""
        positions = consumer.position(consumer.assignment())
        if passed := [p for p in positions if p.offset > self.next_offsets.get(p.partition, -1)]:
            with suppress(KafkaException):  # the partition has just gone to another pod
                consumer.store_offsets(offsets=passed)
                self.next_offsets |= {partition.partition: partition.offset for partition in passed}

    def find_losses(self, consumer: Consumer, messages: Sequence[Received]) -> list[Loss]:
        """Compaction and transactions leave gaps too. Only one that reaches below the log's start is a loss."""
        if new := {message.kafka_partition for message in messages} - self.next_offsets.keys():
            partitions = [TopicPartition(self.topic, number) for number in new]
            self.next_offsets |= {
                p.partition: p.offset for p in consumer.committed(partitions, COMMITTED_TIMEOUT_SECONDS)
            }
        losses = []
        for _, partition, offset, *_ in messages:
            if 0 <= (expected := self.next_offsets[partition]) < offset:
                log_start, _ = consumer.get_watermark_offsets(TopicPartition(self.topic, partition), cached=True)
                if log_start > expected:
                    losses.append((partition, expected, min(log_start, offset) - 1))
            self.next_offsets[partition] = offset + 1
        return losses

    def store_offsets(self, consumer: Consumer, messages: Sequence[Received]) -> None:
        for partition, offset in {message.kafka_partition: message.kafka_offset for message in messages}.items():
            try:
                consumer.store_offsets(offsets=[TopicPartition(self.topic, partition, offset + 1)])
            except KafkaException as error:
                # The partition has gone to another pod, which applies these messages again, to no effect.
                log.info("offset not stored", topic=self.topic, partition=partition, cause=error.args[0].str())

    def trouble(self) -> str | None:
        """Why this consumer is not reading, as far as it knows."""
        if self.applying_since is None:
            return self.last_error.text
        if failure := self.database.failures.get(self.inbound.function):
            return f"{self.inbound.function} keeps failing: {failure}"
        return f"its batch has waited {time.monotonic() - self.applying_since:.0f} s for the database"
