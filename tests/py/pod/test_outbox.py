"""The relay, on real Kafka."""

import json
import socket

import pytest

from support.system import BEFORE_THE_POLL, shared_system
from tgu_sandbox.kafka import PARTITIONS
from tgu_sandbox.processes import LOOPBACK, wait_until

# Utils.murmur2 of Apache Kafka's Java client, as its UtilsTest pins it.
JAVA_HASHES = {
    "21": -973932308,
    "foobar": -790332482,
    "a-little-bit-long-string": -985981536,
    "a-little-bit-longer-string": -1486304829,
    "lkjh234lh9fiuh90y23oiuhsafujhadof229phr9h19h89h8": -58897971,
    "abc": 479470107,
}


@pytest.fixture(scope="module")
def shared(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        for _ in range(2):
            system.pod("outbox", poll_seconds=60)
        yield system


def publish(connection, key, *values):
    connection.execute(
        """select core.publish(array(
             select (%(key)s::text, 'pcp.request.status.v1', convert_to(%(key)s, 'UTF8'), value, null)::core.event
             from unnest(%(values)s::bytea[]) value))""",
        {"key": key, "values": list(values)},
    )


def delivered(system, key):
    query = "select not exists (select from core.outbox where stream = %s)"
    system.db.wait_for(query, key, timeout=BEFORE_THE_POLL)
    return [message for message in system.read("status") if message.key() == key.encode()]


def test_two_pods_send_the_events_of_a_key_once_each_and_in_order(shared):
    values = [b"%d" % number for number in range(20)]
    for first in range(0, 20, 5):
        for key in "xyz":
            publish(shared.db.connection, key, *values[first : first + 5])

    for key in "xyz":
        assert [message.value() for message in delivered(shared, key)] == values


def test_a_key_lands_in_the_partition_that_a_java_producer_chooses(shared):
    for key in JAVA_HASHES:
        publish(shared.db.connection, key, b"{}")

    partitions = {key: delivered(shared, key)[0].partition() for key in JAVA_HASHES}

    assert partitions == {key: (murmur & 0x7FFFFFFF) % PARTITIONS for key, murmur in JAVA_HASHES.items()}


def test_an_event_that_commits_after_a_later_one_is_still_sent_and_one_rolled_back_is_not(shared):
    with shared.db.connect() as slow, shared.db.connect() as undone:
        publish(slow, "late", b"1")
        publish(undone, "undone", b"2")
        publish(shared.db.connection, "prompt", b"3")
        assert len(delivered(shared, "prompt")) == 1
        undone.rollback()

    assert (len(delivered(shared, "late")), delivered(shared, "undone")) == (1, [])


def test_an_event_that_kafka_refuses_is_kept_with_its_cause_and_blocks_no_other_key(shared):
    publish(shared.db.connection, "huge", b"x" * 2**21)
    cause = wait_until(lambda: shared.job("PUBLISH", "huge").last_error, "the refusal")

    publish(shared.db.connection, "small", b"{}")

    assert "too large" in cause
    assert len(delivered(shared, "small")) == 1
    assert shared.db.column("select stream from core.outbox") == ["huge"]


def test_a_delivery_that_times_out_uses_no_attempt_and_loses_nothing(system, db):
    db.run("update core.settings set max_outbox_attempts = 1")
    publish(db.connection, "key", b"{}")
    with socket.create_server((LOOPBACK, 0)) as mute:
        address = f"{LOOPBACK}:{mute.getsockname()[1]}"
        cut_off = system.pod(
            "outbox", kafka_bootstrap_servers=address, kafka_properties=json.dumps({"message.timeout.ms": 500})
        )
        db.wait_for(
            "select bool_and(q.read_ct > 0 and j.status = 'PENDING') from pgmq.q_tgu_publish q, core.job j "
            "where j.kind = 'PUBLISH'"
        )
        assert cut_off.stop() == 0
    job = system.job("PUBLISH", "key")
    assert (job.status, job.attempts, job.last_error) == ("PENDING", 0, None)

    system.pod("outbox")

    assert len(delivered(system, "key")) == 1
