"""`tgu plan --fleet` on the stored fleet: the preview is what then happens."""

import json
from datetime import datetime, timedelta

import pytest

from db.caller import MIDNIGHT, Caller, decision
from tgu_bridge.chain.effects import cleared
from tgu_bridge.cli.fleet_preview import Trial
from tgu_bridge.pod.planning_inputs import read_fleet

OUTAGE = ["--outage", "A", "2026-03-01T00:00Z", "2026-03-01T09:00Z"]
DECLARE_OUTAGE = "select tgu.declare_outage('A', '2026-03-01T00:00Z', '2026-03-01T09:00Z', 'maintenance')"
PLANNED = "select spacecraft_id, start_time, end_time, kpp_id from tgu.planned_plan where status = 'PLANNED'"


@pytest.fixture
def pod(db):
    """Twelve spacecraft, seven minutes apart, share station A's one antenna. Some have an accepted plan."""
    with db.connect(autocommit=True) as connection:
        caller = Caller(connection, [str(number) for number in range(1, 13)])
        caller.call("sandbox.set_clock", MIDNIGHT)
        caller.rows("select tgu.set_station('A', 1), tgu.request_sync()")
        caller.work_off_jobs()
        caller.call("sandbox.set_clock", MIDNIGHT + timedelta(minutes=1))
        caller.rows("update tgu.settings set notification_before_start = '1 hour'")
        orders = caller.call("tgu.claim_due_plans", "pod", 100)
        assert orders
        caller.report(orders, "OK")
        caller.decide([decision(order, "ACCEPTED", str(order.attempt_id)) for order in orders])
        caller.work_off_jobs()
        yield caller


def plans(rows, *fates):
    time = datetime.fromisoformat
    chosen = [row for row in rows if row["change"] in fates]
    return {(row["spacecraftId"], time(row["startTime"]), time(row["endTime"]), row["kppId"]) for row in chosen}


@pytest.mark.parametrize(
    ("options", "change"),
    [
        (OUTAGE, DECLARE_OUTAGE),
        (["--antennas=A=3"], "select tgu.set_station('A', 3)"),
        (["--antennas=B=1"], "select tgu.set_station('B', 1)"),
        (["--target-minutes=240"], "update tgu.settings set target_plan_duration = '4 hours'"),
        (["--min-contact-minutes=11"], "update tgu.settings set min_contact = '11 minutes'"),
        (
            ["--outage", "B", "now", "2026-03-01T12:00Z", "--max-upload-ahead-minutes=180"],
            """do $$ begin update tgu.settings set max_upload_ahead = '3 hours';
               perform tgu.declare_outage('B', null, '2026-03-01T12:00Z', 'storm'); end $$""",
        ),
    ],
    ids=["outage", "more antennas", "a new limit", "target", "min_contact", "upload ahead"],
)
def test_the_preview_is_what_then_happens(db, tgu, pod, options, change):
    before = set(db.rows(PLANNED))
    rows = json.loads(tgu("plan", "--fleet", "--json", *options, user="tgu_reader").stdout)
    assert plans(rows, "kept", "removed") == before == set(db.rows(PLANNED))
    db.run(change)
    pod.work_off_jobs()
    assert plans(rows, "kept", "added") == set(db.rows(PLANNED)) != before


def test_a_new_limit_is_tried_with_the_turnaround_and_the_order_of_giving_way_that_the_database_has(db, pod):
    db.run("select tgu.set_spacecraft_rules(n::text, priority => 1 + n % 3) from generate_series(1, 12) n")
    db.run("select tgu.forget_station('A'), tgu.hold_spacecraft('5', 'safe mode')")
    db.run("update tgu.settings set target_plan_duration = '3 hours'")
    pod.work_off_jobs()
    before = set(db.rows(PLANNED))
    fleet, network = read_fleet(pod.call("tgu.fleet_inputs"))
    network = Trial(antennas={"A": 1, "B": 1}).applied_to(network, fleet)
    left = {(c.id, p.start, p.end, p.kpp_id) for c in cleared(fleet, network, "AB") for p in c.situation.planned}

    db.run("select tgu.set_station(id, 1) from unnest('{A,B}'::text[]) id")
    assert left == set(db.rows(PLANNED)) < before
    assert network.stations == read_fleet(pod.call("tgu.fleet_inputs"))[1].stations


def test_with_no_option_a_settled_fleet_stays_as_it_is(tgu, pod):
    text = tgu("plan", "--fleet").stdout
    assert "kept, 0 removed, 0 added.\nOpens 0 gaps and closes 0 gaps. Hits 0 committed plans." in text


def test_the_gaps_and_the_committed_plans_hit_are_those_that_the_outage_then_has(db, tgu, pod):
    outages = [*OUTAGE, "--outage", "B", "now", "2026-03-01T09:00Z"]
    document = json.loads(tgu("plan", "--fleet", "--json", "--explain", *outages).stdout)
    text = tgu("plan", "--fleet", *outages).stdout
    for station in "AB":
        db.run(DECLARE_OUTAGE.replace("'A'", f"'{station}'"))
    pod.work_off_jobs()

    flagged = db.column("select subject from core.flag where kind = 'OUTAGE_HITS_PLAN' order by 1")
    assert sorted(hit["planId"] for hit in document["committedPlansHit"]) == flagged != []
    assert all(plan_id in text for plan_id in flagged)
    gaps = db.rows("""
        select spacecraft_id, end_time, next from (
          select *, lead(start_time) over (partition by spacecraft_id order by start_time) as next
          from tgu.planned_plan where is_planned or is_committed) p
        where next > end_time""")
    time = datetime.fromisoformat
    previewed = {(gap["spacecraftId"], time(gap["startTime"]), time(gap["endTime"])) for gap in document["gapsOpened"]}
    assert set() != set(gaps) <= previewed
    assert f"Opens {len(previewed)} gaps" in text


def test_committed_plans_that_fewer_antennas_cannot_serve_are_hit(db, tgu):
    db.run("select test.planned_fleet(1, 2)")
    db.run("select sandbox.set_clock(test.at('50 min'))")
    db.run("select test.issue()")
    assert tgu("plan", "--fleet", "--antennas=A=1").stdout.count("the station has too few antennas") == 2


def test_a_slip_is_named(tgu, pod):
    assert "there is no station 'C'" in tgu("plan", "--fleet", "--outage", "C", "now", "2026-03-02T00:00Z").stderr
    assert "must end after it begins" in tgu("plan", "--fleet", "--outage", "A", "now", "2026-02-01T00:00Z").stderr
    assert "--outage: 'soon' is not a time" in tgu("plan", "--fleet", "--outage", "A", "soon", "later").stderr
    assert "must be less than the target" in tgu("plan", "--fleet", "--delta-minutes=400").stderr
