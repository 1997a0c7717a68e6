import json
import os
import socket

import pytest

from tgu_sandbox.decisions import DecisionSender
from tgu_sandbox.kafka import ApacheKafka, EmbeddedKafka, KafkaUnavailableError, fetch_jars, produce, read_topic
from tgu_sandbox.processes import wait_until

RECORDS = [(b"key-%d" % number, b"%d" % number) for number in range(40)] + [(b"tombstone", None)]


def assert_holds_records(kafka):
    records = read_topic(kafka.bootstrap_servers, "records")
    assert sorted((record.key(), record.value()) for record in records) == sorted(RECORDS)
    assert {record.partition() for record in records} == {0, 1, 2, 3}


def test_the_embedded_broker_returns_what_was_produced_and_closes_its_port():
    with EmbeddedKafka() as kafka:
        kafka.create_topics(["records", "empty"])
        produce(kafka.bootstrap_servers, "records", RECORDS)
        assert_holds_records(kafka)
        assert read_topic(kafka.bootstrap_servers, "empty") == []
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(kafka.bootstrap_servers.split(":"))


def test_records_and_waiting_decisions_outlive_a_killed_broker(request):
    kafka = ApacheKafka()
    try:
        kafka.__enter__()
    except KafkaUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    request.addfinalizer(kafka.__exit__)
    kafka.create_topics(["records", "decisions"])
    produce(kafka.bootstrap_servers, "records", RECORDS)
    sender = DecisionSender(kafka.bootstrap_servers, "decisions")
    request.addfinalizer(sender.close)

    kafka.kill()
    sender.send({"eventId": "e", "spacecraftId": "7"})
    assert sender.undelivered == 1
    kafka.start()

    wait_until(lambda: sender.undelivered == 0, "the delivery")
    assert {json.loads(record.value())["eventId"] for record in read_topic(kafka.bootstrap_servers, "decisions")} == {
        "e"
    }
    assert_holds_records(kafka)


def test_a_failed_fetch_names_the_cause_and_leaves_no_jars(tmp_path, monkeypatch):
    maven = tmp_path / "mvn"
    maven.write_text("#!/bin/sh\necho '[ERROR] Could not transfer artifact'\nexit 1\n")
    maven.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(KafkaUnavailableError, match=r"Maven Central.*Could not transfer"):
        fetch_jars()
    assert [path.name for path in (tmp_path / "tgu").iterdir()] == ["kafka.lock"]
    with pytest.raises(KafkaUnavailableError, match="needs java"):
        ApacheKafka().__enter__()
