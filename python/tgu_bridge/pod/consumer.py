"""Consumes one topic. An offset is stored only after the database has committed its message or its dead letter.

While the database is down the batch in hand is tried again and nothing more is polled. If that outlasts
max.poll.interval.ms, the pod leaves the group, so that a pod which can reach the database takes its partitions.
"""

import json
from collections import Counter
from collections.abc import Sequence

import structlog
from confluent_kafka import Consumer, KafkaException, Message

from tgu_bridge.db.connection import Database
from tgu_bridge.metrics import CONSUMER_LAG, MESSAGES
from tgu_bridge.pod.topics import Inbound, Verdict, apply_messages
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.kafka import POLL_SECONDS, ClientThread, consumer_properties
from tgu_bridge.settings import KafkaSettings

LOGGED_IDS = ("spacecraft_id", "plan_id", "attempt_id", "event_id", "route_id")

log = structlog.get_logger()


class TopicConsumer:
    def __init__(self, inbound: Inbound, settings: KafkaSettings, database: Database, wakeups: Wakeups) -> None:
        self.inbound = inbound
        self.settings = settings
        self.database = database
        self.wakeups = wakeups
        self.topic = inbound.topic(settings)

    def open(self) -> Consumer:
        properties = consumer_properties(self.settings, self.inbound.group(self.settings))
        consumer = Consumer(properties | {"stats_cb": self.note_lag})
        consumer.subscribe([self.topic])
        return consumer

    async def run(self) -> None:
        consumer, thread = self.open(), ClientThread()
        try:
            while not self.wakeups.stopping.is_set():
                if messages := await thread.call(self.poll, consumer):
                    await self.apply(messages)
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

    async def apply(self, messages: Sequence[Message]) -> None:
        values = [message.value() for message in messages]
        verdicts = await apply_messages(self.database, self.inbound, values, self.settings.wire_timezone)
        dead = [
            (message.partition(), message.offset(), message.key(), message.value(), verdict.error_class, verdict.cause)
            for message, verdict in zip(messages, verdicts, strict=True)
            if verdict.error_class
        ]
        if dead:
            await self.database.call_with_retry("core.bury", self.topic, *map(list, zip(*dead, strict=True)))
        self.account_for(messages, verdicts)

    def account_for(self, messages: Sequence[Message], verdicts: Sequence[Verdict]) -> None:
        for outcome, count in Counter(verdict.outcome for verdict in verdicts).items():
            MESSAGES.labels(self.topic, outcome).inc(count)
        for message, verdict in zip(messages, verdicts, strict=True):
            fields = vars(verdict.message) if verdict.message else {}
            if verdict.cause or "attempt_id" in fields:
                (log.warning if verdict.cause else log.info)(
                    "dead letter" if verdict.error_class else "message",
                    topic=self.topic,
                    partition=message.partition(),
                    offset=message.offset(),
                    outcome=verdict.outcome,
                    cause=verdict.cause,
                    **{name: fields[name] for name in LOGGED_IDS if name in fields},
                )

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
