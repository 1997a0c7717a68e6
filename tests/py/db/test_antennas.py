"""Booking antennas on connections of their own, with the real calculation."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest

from db.caller import MIDNIGHT, Caller
from tgu_bridge.db.connection import as_jsonb

BOOK_NOON = """insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id)
               values ('{}', test.at('12h'), test.at('13h'), '{}')"""
PEAKS = "select kpp_id, peak from tgu.station_load"


@pytest.fixture(autouse=True)
def keeps_the_invariants(db):
    db.run("set lock_timeout = '20s'")
    yield
    assert db.rows("select * from ops.check_invariants()") == []


def uncommitted(db, statement, *parameters):
    connection = db.connect()
    connection.execute(statement, parameters or None)
    return connection


def race(db, holder, statement):
    """Runs the statement, sees it wait for the holder, and commits the holder."""
    waiter = db.connect(autocommit=True)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(waiter.execute, statement)
        try:
            db.wait_until_blocked(waiter)
        finally:
            holder.commit()
        answer.result()


def planned_fleet(db, size=6):
    """Its passes come seven minutes apart and last ten, so neighbours need the same antenna."""
    pod = Caller(db.connection, [str(number) for number in range(1, size + 1)])
    db.run("select sandbox.set_clock(%s), tgu.request_sync()", MIDNIGHT)
    pod.work_off_jobs()
    return pod


def test_of_two_that_book_the_last_antenna_at_once_the_second_is_refused(db):
    db.run("select test.two_on_one_antenna()")
    with pytest.raises(psycopg.errors.ExclusionViolation):
        race(db, uncommitted(db, BOOK_NOON.format(1, "A")), BOOK_NOON.format(2, "A"))


def test_of_two_pods_that_chose_the_same_pass_the_second_calculates_again(db):
    db.run("select test.two_on_one_antenna(); select count(tgu.request_rebuild(id)) from unnest('{1,2}'::text[]) id")
    store = (
        "select tgu.store_chains(jsonb_build_array(('{}', '{}', {}, test.links('{{13h,19h}}'))::tgu.calculated_chain))"
    )
    first, second = (db.rows("select key, lease, revision from tgu.claim_rebuilds('pod', 1)")[0] for _ in range(2))

    race(db, uncommitted(db, store.format(*first)), store.format(*second))

    assert db.column("select spacecraft_id from tgu.contacts where contact_start = test.at('13h')") == [first.key]
    assert db.rows("select status, last_error from test.job('REBUILD', %s)", second.key) == [("PENDING", None)]


def test_a_station_that_is_described_during_a_booking_sees_that_booking(db):
    db.run("select test.planned_fleet(1, 2)")
    db.run(BOOK_NOON.format(1, "B"))
    race(db, uncommitted(db, BOOK_NOON.format(2, "B")), "select tgu.set_station('B', 1)")
    assert dict(db.rows(PEAKS))["B"] == 1


def test_an_old_snapshot_cannot_book(db):
    db.run("select test.two_on_one_antenna()")
    with uncommitted(db, "set transaction isolation level repeatable read") as connection:
        with pytest.raises(psycopg.Error, match="READ COMMITTED"):
            connection.execute(BOOK_NOON.format(1, "A"))
        connection.rollback()


@pytest.mark.parametrize(
    "statement",
    [
        "select tgu.set_station('A', 1)",
        "select tgu.set_station('B', 1)",
        "select tgu.set_spacecraft_rules('6', priority => 2)",
        "select tgu.declare_downtime('6', null, null, 'manoeuvre')",
        "select tgu.adopt_plan(gen_random_uuid(), '6', test.at('197 min'), test.at('9h'), 'A', 'cut-over')",
    ],
)
def test_an_uncommitted_verb_holds_up_no_other_spacecraft(db, statement):
    pod = planned_fleet(db)
    db.run("select tgu.set_station('A', 2)")
    pod.work_off_jobs()
    operator = uncommitted(db, statement)

    db.run("set lock_timeout = '1s'")
    db.run("update tgu.settings set target_plan_duration = '3h', notification_before_start = '8h'")
    pod.work_off_jobs()

    assert {order.spacecraft_id for order in pod.call("tgu.claim_due_plans", "pod", 9)} >= set("12345")
    assert db.column("select kind::text from core.job where status <> 'DONE'") == []
    operator.commit()
    pod.work_off_jobs()


def test_a_locked_spacecraft_gives_up_its_antenna_once_it_is_free(db):
    pod = planned_fleet(db)
    operator = uncommitted(db, "select tgu.lock_spacecraft('{1,2}')")

    db.run("select tgu.set_station(id, 1) from unnest('{A,B}'::text[]) id")
    pod.work_off_jobs()
    assert max(dict(db.rows(PEAKS)).values()) == 2
    assert db.rows("select * from ops.check_invariants()") == []

    operator.rollback()
    assert set(db.column("select waits_for from tgu.next_issue where spacecraft_id in ('1', '2')")) == {"rebuild"}
    pod.work_off_jobs()
    assert dict(db.rows(PEAKS)) == {"A": 1, "B": 1}


def test_a_locked_spacecraft_gives_up_its_antenna_even_if_its_rebuild_fails(db):
    planned_fleet(db, size=2)
    db.run("update tgu.settings set notification_before_start = '12h'")
    operator = uncommitted(db, "select tgu.lock_spacecraft('{1,2}')")
    db.run("select tgu.set_station(id, 1) from unnest('{A,B}'::text[]) id")
    operator.rollback()

    db.run("select tgu.resume_replans()")
    db.run("select test.fail_all('REBUILD', 'broken')")
    assert db.value("select test.issue()")

    assert max(dict(db.rows(PEAKS)).values()) == 1


def test_the_fleet_job_does_not_wait_for_a_spacecraft_that_is_locked_during_its_run(db):
    db.run("select test.two_on_one_antenna()")
    [claim] = db.rows("select * from tgu.claim_fleet('pod', 1)")
    chains = db.value("select test.fleet_chain('1', '{1h,13h}') || test.fleet_chain('2', '{2h,14h}')")
    with uncommitted(db, "select tgu.hold_spacecraft('2', 'why')"):
        assert db.value("select tgu.store_fleet(%s, %s)", claim.lease, as_jsonb(chains)) == 1
        assert db.column("select spacecraft_ids from tgu.claim_fleet('pod', 1)") == [["1"]]


def test_a_refresh_that_moves_passes_by_seconds_supersedes_nothing(db):
    pod = planned_fleet(db)
    db.run("select tgu.set_station(id, 1, '4 min') from unnest('{A,B}'::text[]) id")
    pod.work_off_jobs()
    before = db.rows("table tgu.contacts")

    for pod.drift, spacecraft in (timedelta(seconds=5), "135"), (timedelta(seconds=-5), "246"):
        pod.signal(spacecraft)
        db.run("select tgu.replan_fleet('TEST')")
        pod.work_off_jobs()

    assert db.rows("table tgu.contacts") == before


def test_the_time_of_a_withdrawn_plan_is_covered_again_before_the_next_accepted_one(db):
    pod = planned_fleet(db, size=1)
    db.run("update tgu.settings set notification_before_start = '12h'")
    for _ in range(2):
        db.run("select test.decide(test.issue(), 'ACCEPTED')")
        pod.work_off_jobs()
    withdrawn, following = db.rows("select * from tgu.planned_plan where status = 'ACCEPTED' order by start_time")

    db.run("select tgu.withdraw_plan(%s, 'station down')", withdrawn.plan_id)
    pod.work_off_jobs()

    [order] = pod.call("tgu.claim_due_plans", "pod", 9)
    assert (order.start_time, order.end_time) == (withdrawn.start_time + timedelta(minutes=95), following.start_time)


def test_a_plan_that_follows_a_committed_one_is_uploaded_ahead_of_an_outage(db):
    pod = planned_fleet(db, size=1)
    db.run("update tgu.settings set max_upload_ahead = '2h'")
    pod.work_off_jobs()
    db.run("select test.decide(test.issue(), 'ACCEPTED')")
    [(end, station)] = db.rows("select end_time, end_kpp_id from tgu.committed_end")

    db.run("select tgu.declare_outage(%s, %s, null, 'storm')", station, end)
    pod.work_off_jobs()

    [plan] = db.rows("select * from tgu.planned_plan where is_planned and start_time = %s", end)
    assert plan.contact_start == end - timedelta(minutes=95)
    assert plan.kpp_id != station
    assert db.value("select due_at from tgu.next_issue") == plan.contact_start - timedelta(hours=1)
