"""Matching, expiry, deletion, creation, retraction and grid rebuilds, on connections of their own."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

MAP = "select box2d(outline)::text from imaging.priority_map order by 1"


@pytest.fixture
def race(db):
    """Runs `second` while `first` is uncommitted, sees it wait, and lets both commit."""
    db.run("select test.start_imaging()")

    def run(first, second):
        holder, waiter = db.connect(), db.connect(autocommit=True)
        holder.execute(first)
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(lambda: waiter.execute(second).fetchone()[0])
            try:
                db.wait_until_blocked(waiter)
            finally:
                holder.commit()
            return waiting.result()

    yield run
    assert db.rows("table imaging.invariant_breaches") == []


def test_overlapping_routes_are_not_credited_twice(db, race):
    db.run("select test.request('a')")
    race("select test.route('x', test.strip(0, 1))", "select test.route('y', test.strip(0.5, 1.5))")
    assert db.value("select test.matches('a')") == ["x CREDITED 50", "y CREDITED 25"]


def test_a_route_delivered_to_two_pods_counts_once(db, race):
    db.run("select test.request('a')")
    route = "select test.route('x', test.strip(0, 1))"
    assert race(route, route) == "DUPLICATE"
    assert db.value("select test.matches('a')") == ["x CREDITED 50"]


def test_two_routes_that_each_complete_a_request_send_one_event(db, race):
    db.run("select test.request('a')")
    race("select test.route('x', test.strip(0, 2))", "select test.route('y', test.strip(0, 2))")
    assert db.value("select test.status_events('a')") == ["COMPLETED"]


def test_a_route_that_waited_for_the_expiry_still_completes(db, race):
    db.run("select test.request('a'), sandbox.travel('1 day')")
    race("select imaging.advance_requests(10)", "select test.route('x', test.strip(0, 2))")
    assert db.value("select test.status_events('a')") == ["EXPIRED", "COMPLETED"]


def test_the_tick_passes_over_a_request_that_is_being_matched(db):
    db.run("select test.start_imaging(), test.request('a'), test.request('b', test.box(5, 5, 6, 6)) as b")
    db.run("select sandbox.travel('1 day')")
    matcher = db.connect()
    matcher.execute("select test.route('x', test.strip(0, 1))")
    assert db.value("select imaging.advance_requests(10)") == 1
    matcher.commit()
    assert db.rows("select test.status_events('a'), test.status_events('b') as b") == [(["EXPIRED"], ["EXPIRED"])]


def test_a_request_deleted_first_earns_nothing(db, race):
    db.run("select test.request('a')")
    race("select imaging.delete_request(test.request_id('a'))", "select test.route('x', test.strip(0, 2))")
    assert db.rows("select test.progress('a'), test.status_events('a')") == [("DELETED 0", [])]


def test_a_request_completed_first_cannot_be_deleted(db, race):
    db.run("select test.request('a')")
    with pytest.raises(psycopg.Error, match="COMPLETED"):
        race("select test.route('x', test.strip(0, 2))", "select imaging.delete_request(test.request_id('a'))")


def test_a_route_cannot_complete_on_area_that_is_being_retracted(db, race):
    db.run("select test.request('a'), test.route('bad', test.strip(0, 1))")
    race("select imaging.retract_route('bad', 'blurred')", "select test.route('x', test.strip(1, 2))")
    assert db.value("select test.progress('a')") == "ACTIVE 50"


def test_one_id_sent_twice_at_once_makes_one_request(db, race):
    create = "select test.request('a', ends_at => '2030-03-01 01:00Z')"
    assert race(create, create) == db.value("select request_id from imaging.request")
    assert db.value("select test.status_events('a')") == ["EXPIRED"]


@pytest.mark.parametrize("isolation", ["read committed", "repeatable read"])
@pytest.mark.parametrize("order", [1, -1], ids=["creation first", "rebuild first"])
@pytest.mark.parametrize("commits_first", [0, 1])
def test_a_request_created_during_a_rebuild_is_on_the_new_grid(db, isolation, order, commits_first):
    db.run("select test.start_imaging()")
    db.run("update imaging.settings set cell_size_degrees = 10")
    sessions = [db.connect(), db.connect()]
    for session in sessions:
        session.execute(f"set transaction isolation level {isolation}; set local lock_timeout = '5s'; select 1")
    statements = ["select test.request('a')", "select imaging.rebuild_grid()"][::order]
    sessions[0].execute(statements[0])
    if commits_first:
        sessions[0].commit()
    sessions[1].execute(statements[1])
    for session in sessions:
        session.commit()

    assert db.column(MAP) == ["BOX(0 0,10 10)"]
    db.run("select imaging.advance_requests(10)")
    assert db.column(MAP) == ["BOX(0 0,10 10)"]
    assert db.column("select generation from imaging.request_cell") == [2]


@pytest.mark.parametrize("order", [1, -1], ids=["route first", "retraction first"])
def test_a_route_that_comes_while_a_request_reopens_is_not_lost(db, order):
    db.run("select test.start_imaging(), test.request('a'), test.route('bad', test.strip(0, 2))")
    steps = ["select test.route('retake', test.strip(0, 2))", "select imaging.retract_route('bad', 'blurred')"]
    first, second = steps[::order]
    left_open = db.connect()
    left_open.execute(first)
    db.run(second)
    for _ in range(3):
        db.run("select imaging.advance_requests(10)")
    left_open.commit()
    assert db.value("select test.progress('a')") == "ACTIVE 0"

    db.run("select imaging.advance_requests(10)")
    assert db.value("select test.status_events('a')") == ["COMPLETED", "ACTIVE", "COMPLETED"]


def test_a_revision_that_comes_while_a_request_takes_the_route_from_the_archive_is_followed(db):
    route = (
        "select imaging.apply_route('r', test.strip(0, 2), core.now(), core.now(), cloud_cover => %s, revision => %s)"
    )
    db.run("select test.start_imaging()")
    db.run(route, 5, 1)
    left_open = db.connect()
    left_open.execute(route, [95, 2])
    db.run("""select imaging.create_request(test.box(0, 0, 2, 2), '2030-03-01Z', '2030-03-02Z', 'OPTICS', 'a',
                                            max_cloud_cover => 10, use_archive => true)""")
    left_open.commit()
    db.run("select imaging.advance_requests(10)")
    assert db.value("select test.progress('a')") == "ACTIVE 0"


def test_uncommitted_settings_stop_nothing(db):
    db.run("select test.start_imaging()")
    db.connect().execute("update imaging.settings set assumed_limits = '{cloud_cover}', cell_size_degrees = 5")
    db.run("set lock_timeout = '2s'")
    db.run("select test.request('a'), test.route('bad', test.strip(0, 2)), imaging.retract_route('bad', 'blurred')")
    db.run("select imaging.rebuild_grid(), test.tick_requests('1 day'), imaging.prune_routes(10)")
    assert db.value("select test.status_events('a')") == ["COMPLETED", "ACTIVE", "EXPIRED"]


def test_a_rebuild_refuses_a_second_and_holds_up_neither_readers_nor_the_tick(db):
    db.run("select test.start_imaging(), test.request('a', test.box(0, 0, 1, 1))")
    db.run("update imaging.settings set cell_size_degrees = 10")
    db.connect().execute("select imaging.rebuild_grid()")

    with pytest.raises(psycopg.Error, match="already being rebuilt") as refusal:
        db.run("select imaging.rebuild_grid()")
    assert refusal.value.sqlstate == "TG409"
    assert db.column(MAP) == ["BOX(0 0,1 1)"]
    db.run("select test.route('x', test.strip(0, 1))")
    assert db.value("select imaging.advance_requests(10)") == 1


def square(chance, side):
    x, y = chance.uniform(0, 6), chance.uniform(0, 6)
    return f"POLYGON(({x} {y},{x + side} {y},{x + side} {y + side},{x} {y + side},{x} {y}))"


def passports(chance):
    times = {"begins_at": "2020-01-01Z", "ends_at": "2020-01-01Z"}
    numbers = [chance.randrange(600) for _ in range(4)]
    versions = [(number, chance.choice([1, 1, 2, 3])) for number in numbers]
    return json.dumps(
        [
            {"route_id": n, "revision": r, "footprint": square(random.Random(n + r // 3), 0.8), **times}
            for n, r in versions
        ]
    )


def random_step(chance):
    any_request = "(select request_id from imaging.request order by md5(request_id::text || %s) limit 1)"
    create = "select imaging.create_request(%s, '2019-01-01Z', now() + %s * interval '1 second', 'OPTICS', null, 1, 60)"
    return chance.choice(
        [
            *[("select imaging.apply_routes(%s)", [passports(chance)])] * 3,
            *[(create, [square(chance, 1.5), chance.choice([0.05, 0.3, 1000])])] * 3,
            ("select imaging.advance_requests(20)", []),
            (f"select imaging.delete_request({any_request})", [str(chance.random())]),
            (f"select imaging.change_request({any_request}, now())", [str(chance.random())]),
            ("select imaging.retract_route(%s, 'blurred')", [str(chance.randrange(600))]),
            ("select imaging.rebuild_grid()", []),
        ]
    )


def test_everything_at_once_loses_nothing_and_never_deadlocks(db):
    def work(seed):
        chance, connection = random.Random(seed), db.connect(autocommit=True)
        for _ in range(80):
            try:
                connection.execute(*random_step(chance))
            except psycopg.Error as error:
                if error.sqlstate not in ("TG404", "TG409"):
                    raise

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))

    db.run("select imaging.advance_requests(1000)")
    assert db.rows("table imaging.invariant_breaches") == []
    assert {"COMPLETED", "EXPIRED", "DELETED"} <= set(db.column("select status from imaging.request"))
    recorded = "select event_id from imaging.history where event_id is not null"
    sent = "select (convert_from(value, 'UTF8')::json ->> 'eventId')::uuid from core.outbox"
    assert sorted(db.column(sent)) == sorted(db.column(recorded))
    assert not db.column("""
        select request_id from imaging.request where status <= 'ACTIVE'
        except select request_id from imaging.request_cell join imaging.grid using (generation)""")
    assert db.value("""
        select max(abs(r.area_km2 - r.remaining_km2 - imaging.area_km2(st_intersection(a.area, flown.shape))))
        from imaging.request r join imaging.request_area a using (request_id), lateral (
          select st_union(footprint) as shape
          from imaging.request_route_match m join imaging.route using (route_id)
          where m.request_id = r.request_id and (m.counts or m.applied_km2 > 0)) flown
        where r.status <= 'EXPIRED'""") == pytest.approx(0, abs=0.1)
