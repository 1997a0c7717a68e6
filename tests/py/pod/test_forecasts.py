from datetime import timedelta

import shapely

from support.system import BEFORE_THE_POLL, run_tgu
from tgu_orbits.opportunities import Search
from tgu_sandbox.ballistics import OPPORTUNITIES, Fault
from tgu_sandbox.constellation import EPOCH

END = EPOCH + timedelta(days=2)
SHOWN = "select extract(epoch from start_time)::int from imaging.opportunity where request_id = %s order by 1"


def order(db, area):
    return db.value("select imaging.create_request(%s, %s, %s, 'RSA', max_roll_angle => 25)", area, EPOCH, END)


def test_a_new_request_is_forecast_at_once_and_outlasts_locks_and_an_outage(system):
    db, service = system.db, system.ballistics
    pod = system.pod("forecast", opportunities_url=service.ballistics_url, poll_seconds=60)
    pod.wait_until_ready()
    across = order(db, "POLYGON((178 70, -177 70, -177 72, 178 72, 178 70))")
    db.wait_for("select count(*) from imaging.opportunity", timeout=BEFORE_THE_POLL)
    ground = shapely.union(shapely.box(178, 70, 180, 72), shapely.box(-180, 70, -177, 72))
    [expected] = service.forecaster.find([Search(ground, EPOCH, END, "RSA", max_roll_angle=25)])
    assert db.column(SHOWN, across) == [each.start for each in expected]

    with db.connect("tgu_operator") as operator:
        operator.execute("select imaging.change_request(%s, importance => 2)", [across])
        system.travel(minutes=15)
        order(db, "POLYGON((0 89, 120 89, -120 89, 0 89))")
        db.wait_for("select count(*) = 2 from imaging.forecast where made_at = core.now()", timeout=BEFORE_THE_POLL)
    assert db.value("select count(*) from ops.attention where kind = 'CANNOT_BE_MET'") == 1

    service.faults[OPPORTUNITIES] = Fault.ERROR
    system.travel(minutes=15)
    db.run("select core.wake('FORECAST')")
    db.wait_for("select count(*) from ops.attention where kind = 'FAILED_JOB' and detail like '%%HTTP 500'")
    assert db.column(SHOWN, across) == [each.start for each in expected]


def test_a_pod_that_could_only_forecast_needs_the_url():
    done = run_tgu("run", "--only", "forecast", database_url="dbname=unused")
    assert (done.returncode, done.stderr) == (1, "Error: TGU_OPPORTUNITIES_URL: not set\n")
