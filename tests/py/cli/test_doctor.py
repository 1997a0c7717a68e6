"""`tgu doctor`, as tgu_bridge, against the sandbox's services."""

import socket

import pytest

from tgu_bridge.cli.doctor import brokers, database
from tgu_sandbox.ballistics import BALLISTICS, NSI, Fault


@pytest.fixture
def doctor(system, tgu):
    def run(**variables):
        result = tgu("doctor", **system.environment | variables)
        print(result.output)
        return result.exit_code, " ".join(result.stdout.split())

    return run


def test_a_sound_setup_passes_and_is_left_as_it_was(system, doctor):
    system.ballistics.replies[NSI] = [{"noradId": min(system.ballistics.spacecraft), "name": "A", "col\x1bour": 1}]
    code, report = doctor()
    assert code == 0
    for topic in ("LISTEN", "PostgreSQL", "pgmq", "NSI", "Ballistics", "Kafka", "Zeebe"):
        assert f"ok {topic}" in report
    assert (
        "found: noradId, name; missing: id, businessKey, status, mission, validFrom, validTo; ignored: col\\x1bour"
        in report
    )
    assert "warn pg_cron does not run the tick" in report
    assert "warn Commits synchronous_commit is on, fsync is off" in report
    assert system.db.value("select count(*) from core.job") == 0


def test_each_fault_is_named_and_hides_no_other(system, doctor):
    system.db.run("update tgu.settings set allowed_statuses = '{FLYING}'")
    system.gateway.stop()
    code, report = doctor(TGU_KAFKA_DECISIONS_TOPIC="absent.v1", TGU_NSI_URLS="x")
    assert code == 1
    assert "Did you mean TGU_NSI_URL?" in report
    assert "no spacecraft is allowed Compare allowed_statuses with its statuses (ACTIVE)" in report
    assert "fail Kafka topics to read are missing: absent.v1" in report
    assert "warn Kafka topics to write are missing: absent-dlq.v1" in report
    assert "fail Zeebe" in report


def test_the_topic_of_plan_events_is_needed_once_they_are_on(system, doctor):
    assert "Create absent.v1 before you turn publish_plan_events on" in doctor(TGU_KAFKA_PLANS_TOPIC="absent.v1")[1]
    system.db.run("update tgu.settings set publish_plan_events = true")
    assert "warn Kafka topics to write are missing: absent.v1" in doctor(TGU_KAFKA_PLANS_TOPIC="absent.v1")[1]


def test_the_longest_topic_stands_apart_from_its_finding(system, doctor):
    assert "fail Opportunities " in doctor(TGU_OPPORTUNITIES_URL="no url")[1]


def test_passes_under_other_names_show_the_names(system, doctor):
    system.ballistics.replies[BALLISTICS] = [{"stationId": 1, "aos": "2026-01-01T00:00", "los": "2026-01-01T00:10"}]
    code, report = doctor()
    assert code == 1
    assert "found: stationId; missing: startTime, endTime; ignored: aos, los" in report
    assert "check TGU_WIRE_TIMEZONE" in doctor(TGU_BALLISTICS_START_FIELD="aos", TGU_BALLISTICS_END_FIELD="los")[1]


def test_a_listener_that_hears_nothing_is_a_warning(system, doctor, monkeypatch):
    monkeypatch.setattr(database, "NOTICE_SECONDS", 0.2)
    assert "warn LISTEN no notice arrives" in doctor(TGU_DATABASE_LISTEN_URL=system.db.cluster.url("postgres"))[1]


def test_with_everything_down_it_still_reports(system, doctor, monkeypatch):
    monkeypatch.setattr(brokers, "METADATA_SECONDS", 0.5)
    system.ballistics.faults[NSI] = Fault.ERROR
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        code, report = doctor(
            TGU_DATABASE_URL=f"postgresql://{address}/d", TGU_KAFKA_BOOTSTRAP_SERVERS=address, TGU_ZEEBE_ADDRESS=None
        )
    assert code == 1
    assert "fail Database the database is out of reach" in report
    assert "fail NSI NSI answered HTTP 500" in report
    assert "fail Kafka no broker answers" in report
    assert "fail Zeebe TGU_ZEEBE_ADDRESS: not set" in report
