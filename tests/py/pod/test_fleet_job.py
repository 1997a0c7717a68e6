"""Real pods share antennas: rebuilds race for them, and the fleet job improves the whole."""

from support.system import System
from tgu_sandbox.constellation import STATIONS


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
