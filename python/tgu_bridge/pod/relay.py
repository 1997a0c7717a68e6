"""Sends the outbox. An event is settled by its own delivery report, never by flush()."""

import asyncio
from collections.abc import Sequence
from contextvars import Context
from functools import partial

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from tgu_bridge.db.connection import Database, Row
from tgu_bridge.errors import UserError
from tgu_bridge.pod.jobs import JobKind, JobWorker, Postponed, Result, leases
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.kafka import POLL_SECONDS, ClientThread, producer_properties
from tgu_bridge.settings import KafkaSettings

CAPACITY = 200
TOPIC_SETTINGS = ("kafka_status_topic", "kafka_plans_topic")
OUTAGES = {
    KafkaError._MSG_TIMED_OUT,
    KafkaError._TIMED_OUT,
    KafkaError._TRANSPORT,
    KafkaError._ALL_BROKERS_DOWN,
    KafkaError._FATAL,
    KafkaError._PURGE_QUEUE,
    KafkaError._PURGE_INFLIGHT,
    KafkaError.REQUEST_TIMED_OUT,
    KafkaError.LEADER_NOT_AVAILABLE,
    KafkaError.NOT_LEADER_FOR_PARTITION,
    KafkaError.NOT_ENOUGH_REPLICAS,
    KafkaError.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
}


class Relay:
    def __init__(self, settings: KafkaSettings, database: Database, wakeups: Wakeups, pod_id: str) -> None:
        self.settings = settings
        self.renamed = {KafkaSettings.model_fields[name].default: getattr(settings, name) for name in TOPIC_SETTINGS}
        kind = JobKind("PUBLISH", "core.claim_events", CAPACITY, self.send, self.confirm)
        self.new_worker = partial(JobWorker, kind, database, wakeups, pod_id)

    async def run(self) -> None:
        self.producer = Producer(producer_properties(self.settings))
        with ClientThread() as thread:
            async with asyncio.TaskGroup() as group:
                # In a context of its own, so that its polls do not pass for the worker's progress.
                reports = group.create_task(self.serve_reports(thread), context=Context())
                await self.new_worker().run()
                reports.cancel()

    async def serve_reports(self, thread: ClientThread) -> None:
        while True:
            await thread.call(self.producer.poll, POLL_SECONDS)

    async def send(self, event: Row) -> None:
        loop = asyncio.get_running_loop()
        report: asyncio.Queue[KafkaError | None] = asyncio.Queue()

        def delivered(error: KafkaError | None, _: Message) -> None:
            loop.call_soon_threadsafe(report.put_nowait, error)

        topic = self.renamed.get(event.topic, event.topic)
        try:
            self.producer.produce(topic, event.value, event.event_key, headers=event.headers, on_delivery=delivered)
        except BufferError:
            raise Postponed from None
        except KafkaException as refusal:
            report.put_nowait(refusal.args[0])

        if (error := await report.get()) is not None:
            raise Postponed if error.code() in OUTAGES else UserError(f"Kafka refused it for {topic}: {error.str()}")

    @staticmethod
    async def confirm(database: Database, results: Sequence[Result]) -> None:
        events = [event for event, _ in results]
        await database.call_with_retry("core.confirm_events", *leases(events), [event.event_id for event in events])
