"""What NSI and ballistics may answer. One pod, which polls every 60 s, outlives all of it."""

import hashlib
import json
from datetime import UTC, datetime

import pytest

from support.system import BEFORE_THE_POLL, peak_mebibytes, shared_system
from tgu_sandbox.ballistics import NSI, Fault
from tgu_sandbox.processes import wait_until

SECRET = "hunter2"
MEMORY_CAP_MEBIBYTES = 512


@pytest.fixture(scope="module")
def running(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        system.db.run("update core.settings set max_job_attempts = 1")
        system.pod(
            "sync,refresh",
            poll_seconds=60,
            fetch_timeout_seconds=4,
            log_level="debug",
            nsi_url=f"{system.ballistics.nsi_url}?key={SECRET}",
            ballistics_headers=json.dumps({"X-Api-Key": SECRET}),
        )
        system.db.wait_for("select count(*) = 3 from tgu.spacecraft_visibility_snapshot")
        yield system


@pytest.fixture
def system(running):
    yield running
    running.ballistics.heal()
    running.db.wait_for("select bool_and(status in ('DONE', 'FAILED')) from core.job where kind <> 'REBUILD'")
    [pod] = running.pods
    assert peak_mebibytes(pod) < MEMORY_CAP_MEBIBYTES
    assert SECRET not in pod.log.read_text() + str(running.db.column("select last_error from core.job"))


@pytest.fixture
def no_passes_held(system):
    """Beside days of passes, a reply with one or two would seem cut off."""
    system.db.run("delete from tgu.spacecraft_visibility_snapshot where spacecraft_id = '90001'")


def ended(system, kind, key):
    wait_until(lambda: system.job(kind, key).status in ("DONE", "FAILED"), f"{kind} {key}", BEFORE_THE_POLL)
    return system.job(kind, key)


def refresh(system, reply=None, norad_id=90001):
    if reply is not None:
        (system.ballistics.faults if isinstance(reply, Fault) else system.ballistics.replies)[norad_id] = reply
    system.db.run("select tgu.request_refresh(%s)", str(norad_id))
    return ended(system, "REFRESH", norad_id)


def sync(system, reply):
    (system.ballistics.faults if isinstance(reply, Fault) else system.ballistics.replies)[NSI] = reply
    system.db.run("select tgu.request_sync()")
    return ended(system, "SYNC", "fleet")


def snapshot(system):
    return system.db.rows("select * from tgu.spacecraft_visibility_snapshot where spacecraft_id = '90001'")[0]


def a_pass(start, end, station="A"):
    return {"stationId": station, "startTime": f"2026-03-01T{start}:00", "endTime": f"2026-03-01T{end}:00"}


def at(hour, minute=0, second=0, microsecond=0):
    return datetime(2026, 3, 1, hour, minute, second, microsecond, UTC)


def test_the_fleet_comes_from_nsi_and_each_active_spacecraft_is_refreshed(system):
    fleet = system.db.rows(
        """select spacecraft_id, c.name, v.windows_count > 0
           from tgu.spacecraft_snapshot c join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
           where c.active order by 1"""
    )

    assert fleet == [("90001", "OPTIC-1", True), ("90002", "OPTIC-2", True), ("90003", "RADAR-3", True)]


@pytest.mark.usefixtures("no_passes_held")
def test_the_payload_is_stored_byte_for_byte_with_its_hash(system):
    body = (
        '\ufeff[ {"endTime" : "2026-03-01 01:10:00",\r\n\t"stationId":7.0, "startTime":1772326800.000,'
        ' "note":"Дубна 🛰 \\u0000 \\ud800 \\"\\\\", "note":1e2} ]\n'
    ).encode()

    assert refresh(system, body).status == "DONE"

    stored = snapshot(system)
    assert stored.payload_json.encode() == body
    assert stored.payload_hash == hashlib.sha256(body).hexdigest()
    assert (stored.pass_kpp_ids, stored.pass_starts) == (["7"], [at(1)])


@pytest.mark.usefixtures("no_passes_held")
def test_only_a_changed_payload_queues_a_rebuild(system):
    refresh(system, [a_pass("01:00", "01:10")])
    system.db.run("select test.rebuild('1h')")

    refresh(system)
    assert system.job("REBUILD", 90001).status == "DONE"

    refresh(system, [a_pass("01:00", "01:11")])
    assert system.job("REBUILD", 90001).status == "PENDING"


@pytest.mark.usefixtures("no_passes_held")
def test_unsorted_duplicated_overlapping_and_empty_passes_are_tidied(system):
    late, early = a_pass("09:00", "09:10"), a_pass("01:00", "01:10")

    refresh(system, [late, early, a_pass("01:05", "01:20"), late, a_pass("05:00", "05:00")])

    stored = snapshot(system)
    assert (stored.pass_starts, stored.pass_ends) == ([at(1), at(9)], [at(1, 20), at(9, 10)])


@pytest.mark.usefixtures("no_passes_held")
def test_jackson_arrays_are_read_and_the_last_nanosecond_stays_in_its_day(system):
    first = {"stationId": 1, "startTime": [2026, 3, 1, 9, 30], "endTime": [2026, 3, 1, 23, 59, 59, 999_999_999]}

    refresh(system, [first, a_pass("10:00", "10:10") | {"endTime": "2026-03-01T23:59:59.999999999"}])

    stored = snapshot(system)
    assert (stored.pass_starts, stored.pass_ends) == ([at(9, 30), at(10)], [at(23, 59, 59, 999_999)] * 2)


BAD_REPLIES = {
    "an error": (Fault.ERROR, "HTTP 500"),
    "not UTF-8": (Fault.GARBAGE, "not UTF-8"),
    "no body": (b"", "empty"),
    "cut short": (b'[{"noradId": 1, "stationId": "A", "st', "not valid JSON"),
    "an object": ({"content": []}, "list"),
    "deep": (b"[" * 100_000, "nested"),
    "a gibibyte": (Fault.OVERSIZED, "16 MiB"),
    "five million values": (b"[" + b"[]," * 5 * 10**6 + b"[]]", "JSON values"),
}
BAD_PASSES = BAD_REPLIES | {
    "no passes": (Fault.EMPTY, "no passes"),
    "reversed": ([a_pass("01:10", "01:00")], "before it starts"),
    "renamed field": ([{"stationId": 1, "aos": 0}], "startTime: missing"),
    "too many": ([a_pass("01:00", "01:10")] * 100_001, "limit of 100,000"),
}
BAD_FLEETS = BAD_REPLIES | {
    "nobody": (Fault.EMPTY, "empty list"),
    "renamed field": ([{"norad": 90001}], "noradId"),
    "unreadable number": ([{"noradId": 90001}, {"noradId": "abc"}], "[1].noradId"),
}


@pytest.mark.parametrize(("reply", "cause"), BAD_PASSES.values(), ids=BAD_PASSES)
def test_a_bad_reply_from_ballistics_fails_one_job_and_keeps_the_passes(system, reply, cause):
    before = snapshot(system)

    job = refresh(system, reply)

    assert job.status == "FAILED"
    assert cause in job.last_error
    assert snapshot(system) == before
    assert refresh(system, norad_id=90002).status == "DONE"


@pytest.mark.parametrize(("reply", "cause"), BAD_FLEETS.values(), ids=BAD_FLEETS)
def test_a_bad_reply_from_nsi_fails_the_sync_and_keeps_the_fleet(system, reply, cause):
    job = sync(system, reply)

    assert job.status == "FAILED"
    assert cause in job.last_error
    assert system.db.value("select count(*) from tgu.spacecraft_snapshot where active") == 3


def test_a_slow_reply_holds_up_no_other_spacecraft_and_fails_with_its_cause(system):
    before = snapshot(system)
    system.ballistics.faults |= {90001: Fault.HANG, NSI: Fault.HANG}
    system.db.run("select tgu.request_refresh('90001'), tgu.request_sync()")
    wait_until(lambda: system.job("REFRESH", 90001).status == "RUNNING", "the slow fetch")

    assert refresh(system, norad_id=90002).status == "DONE"
    assert system.job("REFRESH", 90001).status == "RUNNING"

    assert ended(system, "REFRESH", 90001).last_error == "ballistics did not answer within 4 s"
    assert ended(system, "SYNC", "fleet").last_error == "NSI did not answer within 4 s"
    assert snapshot(system) == before


def test_the_timer_wakes_the_pod_when_a_back_off_ends(system):
    with system.db.connect() as session:
        session.execute("select tgu.request_refresh('90003')")
        session.execute("update pgmq.q_tgu_refresh set vt = clock_timestamp() + '1 second'")

    assert ended(system, "REFRESH", 90003).status == "DONE"


def test_a_mended_wire_zone_moves_the_passes_although_the_payload_is_the_same(new_database, kafka):
    with shared_system(new_database, kafka, spacecraft=1) as other:
        other.db.run("select test.sync(90001), test.refresh('1h')")
        body = json.dumps([a_pass("04:00", "04:10")])
        other.db.run(
            "update tgu.spacecraft_visibility_snapshot set payload_json = %s, payload_hash = %s, pass_starts = %s",
            *(body, hashlib.sha256(body.encode()).hexdigest(), [at(4)]),
        )
        other.environment |= {"TZ": "Pacific/Chatham", "PGTZ": "America/St_Johns"}
        other.pod("refresh", wire_timezone="Europe/Moscow")

        refresh(other, body.encode())

        assert snapshot(other).pass_starts == [at(1)]


def test_of_a_spacecraft_listed_twice_the_valid_record_counts(system):
    ended_record = {"noradId": 90001, "name": "old", "validTo": "2020-01-01T00:00:00"}
    fleet = [{"noradId": craft.norad_id, "name": craft.name} for craft in system.ballistics.spacecraft.values()]

    assert sync(system, [ended_record, *fleet, ended_record, *fleet]).status == "DONE"

    names = system.db.column("select name from tgu.spacecraft_snapshot where active order by spacecraft_id")
    assert names == ["OPTIC-1", "OPTIC-2", "RADAR-3"]
