"""Checks of Kafka."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import psycopg
from confluent_kafka import KafkaError, KafkaException
from confluent_kafka.admin import AdminClient

from tgu_bridge.cli.doctor.findings import Finding
from tgu_bridge.db.session import Session
from tgu_bridge.errors import UserError
from tgu_bridge.pod.topics import INBOUND
from tgu_bridge.services.kafka import check_properties, client_properties
from tgu_bridge.settings import DatabaseSettings, KafkaSettings, load

METADATA_SECONDS = 5


def _list_topics(settings: KafkaSettings) -> set[str]:
    """All of them, because asking about one by name may create it."""
    errors: list[KafkaError] = []
    unheard = logging.Logger("librdkafka", logging.CRITICAL + 1)
    reporting: dict[str, Any] = {"error_cb": errors.append, "logger": unheard}
    client = AdminClient(client_properties(settings) | reporting)
    try:
        return set(client.list_topics(timeout=METADATA_SECONDS).topics)
    except KafkaException as error:
        client.poll(0)
        raise UserError(f"no broker answers: {(errors[0] if errors else error.args[0]).str()}") from None


async def _plan_events_are_on() -> bool:
    """A database that does not answer is the finding of another check."""
    with suppress(UserError, psycopg.Error):
        async with Session(load(DatabaseSettings).database_url.get_secret_value()) as session:
            return bool(await session.value("ops.publishes_plan_events"))
    return False


async def check_kafka() -> list[Finding]:
    settings = load(KafkaSettings)
    check_properties(settings)
    present = await asyncio.to_thread(_list_topics, settings)

    consumed = [inbound.topic(settings) for inbound in INBOUND]
    written = [settings.kafka_status_topic, *(f"{topic.removesuffix('.v1')}-dlq.v1" for topic in consumed)]
    if settings.kafka_plans_topic in present or await _plan_events_are_on():
        written.append(settings.kafka_plans_topic)
    findings = []
    if missing := [topic for topic in consumed if topic not in present]:
        advice = "Create them, grant access, or set TGU_KAFKA_*_TOPIC."
        findings.append(Finding("Kafka", "fail", f"topics to read are missing: {', '.join(missing)}", advice))
    if missing := [topic for topic in written if topic not in present]:
        advice = "Create them, unless the broker does so on first use."
        findings.append(Finding("Kafka", "warn", f"topics to write are missing: {', '.join(missing)}", advice))
    for_later = f"Create {settings.kafka_plans_topic} before you turn publish_plan_events on."
    sound = f"all {len(consumed + written)} topics are there"
    return findings or [Finding("Kafka", "ok", sound, None if settings.kafka_plans_topic in present else for_later)]
