"""Slow messages, consumers that cannot go on, and messages that Kafka deleted, on real Kafka."""

import json
import math
from contextlib import closing

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from prometheus_client.parser import text_string_to_metric_families

from tgu_sandbox.kafka import EmbeddedKafka, client_config
from tgu_sandbox.pods import QUICK_KAFKA
from tgu_sandbox.processes import wait_until

SIGNAL = {"spacecraftId": "1"}


def gauge(system, pod, name, **labels):
    families = text_string_to_metric_families(system.client(pod).get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return next((s.value for s in samples if s.name == name and labels.items() <= s.labels.items()), None)


def lag(system, pod):
    return gauge(system, pod, "tgu_consumer_lag_messages", topic=system.topics["signals"])


def stuck_row(system):
    """Waits until the pod has reported a cause, and makes that 30 seconds ago."""
    system.db.wait_for("select count(*) from ops.consumer_position where cause is not null")
    assert system.db.rows("select from ops.attention where kind = 'CONSUMER_STUCK'") == []
    system.db.run("update ops.consumer_position set since = since - interval '30 seconds'")
    [row] = system.db.rows("select * from ops.attention where kind = 'CONSUMER_STUCK'")
    return row


def passport(route_id):
    times = {"beginDateTime": "2026-02-28T11:00:00Z", "endDateTime": "2026-02-28T11:01:00Z"}
    return {"routeId": route_id, "geometry": "POLYGON((0 0,1 0,1 1,0 1,0 0))", **times}


def test_a_passport_that_outlasts_every_limit_is_a_dead_letter_and_those_behind_it_apply(system, db):
    db.run("""create function test.dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(600); end';
        create trigger dawdle before insert on imaging.route
        for each row when (new.route_id = 'slow') execute function test.dawdle()""")
    system.send("routes", passport("first"), passport("slow"), *(passport(f"behind {n}") for n in range(300)))

    short = QUICK_KAFKA | {"session.timeout.ms": 6000, "max.poll.interval.ms": 6000}
    system.pod("routes", kafka_properties=json.dumps(short))

    db.wait_for("select count(*) = 301 and not exists (select from core.waiting_message) from imaging.route")
    [letter] = db.rows("select * from core.dead_letter")
    assert (letter.error_class, json.loads(letter.value)["routeId"]) == ("TOO_SLOW", "slow")
    wait_until(lambda: system.committed("routes") == 302, "the offsets")


def test_a_batch_that_cannot_be_applied_shows_as_lag_and_with_its_cause(system, db):
    db.run("revoke execute on function tgu.apply_signals from tgu_bridge")
    system.send("signals", *[SIGNAL] * 7)
    pod = system.pod("signals")

    db.wait_for("select count(*) from ops.consumer_position where cause like '%keeps failing%'")
    row = stuck_row(system)
    assert row.subject == "signals"
    assert "lag is 7" in row.detail
    assert "permission denied for function apply_signals" in row.detail
    assert lag(system, pod) == 7

    db.run("grant execute on function tgu.apply_signals to tgu_bridge")
    db.wait_for("select not exists (select from ops.attention where kind = 'CONSUMER_STUCK')")
    assert lag(system, pod) == 0


def test_a_login_that_kafka_refuses_shows_with_its_cause_and_no_lag_is_claimed(system):
    login = {"sasl.mechanism": "PLAIN", "sasl.username": "tgu", "sasl.password": "hunter2"}
    pod = system.pod("signals", kafka_properties=json.dumps(login | {"security.protocol": "SASL_PLAINTEXT"}))

    row = stuck_row(system)
    assert "SASL" in row.detail
    assert "hunter2" not in row.detail
    assert math.isnan(lag(system, pod))


@pytest.mark.parametrize("left", [3, 0])
def test_messages_deleted_unread_show_with_their_offsets(system, db, left):
    if isinstance(system.kafka, EmbeddedKafka):
        pytest.skip("the embedded broker cannot delete records")
    system.send("signals", *[SIGNAL] * (10 + left))
    topic, number = system.topics["signals"], system.read("signals")[0].partition()
    config = client_config(system.kafka.bootstrap_servers)
    with closing(Consumer(config | {"group.id": system.environment["TGU_KAFKA_SIGNALS_GROUP"]})) as earlier:
        earlier.commit(offsets=[TopicPartition(topic, number, 4)], asynchronous=False)
    admin = AdminClient(config)
    for deleted in admin.delete_records([TopicPartition(topic, number, 10)]).values():
        deleted.result(60)

    system.pod("signals")

    db.wait_for("select count(*) from ops.attention where kind = 'MESSAGES_LOST'")
    assert db.rows("select subject, detail from core.flag") == [
        (topic, f"Kafka deleted offsets 4 to 9 of partition {number} before any pod had read them.")
    ]


def test_tombstones_are_counted_and_transaction_markers_are_neither_lag_nor_loss(system, db):
    producer = Producer(client_config(system.kafka.bootstrap_servers) | {"transactional.id": system.topics["signals"]})
    producer.init_transactions(60)
    for value in (None, json.dumps(SIGNAL), None):
        producer.begin_transaction()
        producer.produce(system.topics["signals"], value, "key")
        producer.commit_transaction(60)

    pod = system.pod("signals")

    wait_until(lambda: system.committed("signals") == 6, "the offset past the last marker")
    assert gauge(system, pod, "tgu_messages_total", outcome="TOMBSTONE") == 2
    assert db.rows("select from core.dead_letter union all select from core.flag") == []
