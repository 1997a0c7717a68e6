"""The service behind `sendSatellitePlan`: it answers each plan with a decision on Kafka."""

import json
import random
import threading
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from typing import Any

from confluent_kafka import KafkaError, Message, Producer

from tgu_sandbox.kafka import client_config

DECISION_TOPIC = "pcp.tgu.satellite-plan-decision.v1"


def decide(variables: dict[str, Any], now: datetime, reject_rate: float, chance: random.Random) -> dict[str, Any]:
    rejected = chance.random() < reject_rate
    return {
        "eventId": str(uuid.uuid4()),
        "spacecraftId": variables.get("spacecraftId"),
        "planId": variables.get("satellitePlanId"),
        "attemptId": variables.get("satellitePlanAttemptId"),
        "decision": "REJECTED" if rejected else "ACCEPTED",
        "decisionTime": now.astimezone(UTC).isoformat().replace("+00:00", "Z"),
        "reason": "The spacecraft did not confirm the upload" if rejected else None,
    }


class DecisionSender:
    """Delivers at least once, however long Kafka is away."""

    def __init__(self, bootstrap: str, topic: str) -> None:
        patient: dict[str, str | int] = {"message.timeout.ms": 0, "queue.buffering.max.messages": 0}
        self._producer = Producer(client_config(bootstrap) | patient | {"partitioner": "murmur2_random"})
        self._topic = topic
        self._waiting: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._undelivered: set[str] = set()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="decisions", daemon=True)
        self._thread.start()

    @property
    def undelivered(self) -> int:
        return len(self._undelivered)

    def send(self, decision: dict[str, Any]) -> None:
        self._undelivered.add(decision["eventId"])
        self._waiting.put(decision)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._producer.flush(1)
        self._producer.purge()
        del self._producer

    def _run(self) -> None:
        while not self._closing.is_set():
            self._producer.poll(0)
            try:
                decision = self._waiting.get(timeout=0.005 if self._undelivered else 0.1)
            except Empty:
                continue
            key = str(decision["spacecraftId"])
            self._producer.produce(self._topic, json.dumps(decision), key, on_delivery=self._settler(decision))

    def _settler(self, decision: dict[str, Any]) -> Callable[[KafkaError | None, Message], None]:
        def settle(error: KafkaError | None, _: Message) -> None:
            if error is None:
                self._undelivered.discard(decision["eventId"])
            else:
                self._waiting.put(decision)

        return settle
