"""Real pods share antennas: rebuilds race for them, and the fleet job improves the whole."""

from support.system import System
from tgu_bridge.pod.rebuild import CAPACITY
from tgu_sandbox.constellation import STATIONS

NOTE_REFUSALS = """
    create table test.refusal (spacecraft_id text);
    create function test.note_refusal() returns trigger language plpgsql security definer
      as 'begin insert into test.refusal values (new.spacecraft_id); return null; end';
    create trigger note_refusal after update on tgu.spacecraft_planning_state
      for each row when (new.refused_chains > 0) execute function test.note_refusal()"""


def test_two_pods_plan_a_fleet_that_its_stations_can_serve(db, kafka):
    with System(db, kafka, spacecraft=30) as system:
        for station in STATIONS:
            db.run("select tgu.set_station(%s, antennas => 1)", station.id)
        pods = [system.pod(only="sync,refresh,rebuild") for _ in range(2)]

        db.wait_for("select count(distinct spacecraft_id) = 30 from tgu.contacts")
        system.wait_until_planned()

        assert db.value("select max(peak) from tgu.station_load") == 1
        assert db.column("select last_error from core.job where last_error is not null") == []
        assert db.value("select count(*) from tgu.planned_plan where cause = 'FLEET_REPLANNED'") > 0
        assert system.breaches() == []
        assert [pod.stop() for pod in pods] == [0, 0]
        planned = [entry["spacecraft"] for pod in pods for entry in pod.events("planned the fleet")]
        assert 0 < min(planned) <= max(planned) == 30


def test_a_pod_never_asks_for_an_antenna_that_it_has_just_given_away(system, db):
    db.run("create or replace function tgu.replan_fleet(p_reason text) returns void language sql as ''")
    db.run(NOTE_REFUSALS)
    db.run("select test.sync(variadic %s::bigint[])", list(range(1, CAPACITY + 51)))
    db.run("select tgu.set_station('A', %s)", CAPACITY + 10)
    db.run("select test.refresh('1h', '2h', '7h', '8h', '13h')")

    system.pod(only="rebuild")
    system.wait_until_planned()

    assert db.column("select spacecraft_id from test.refusal") == []
    assert db.value("select count(distinct spacecraft_id) from tgu.contacts") == CAPACITY + 50
