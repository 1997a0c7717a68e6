"""Operators' transactions left open, against a live pod."""

import json

import psycopg
import pytest

from support.system import System, decision_on
from tgu_sandbox.processes import wait_until

ORDER = "imaging.create_request('{}', core.now() - interval '1 day', core.now() + '{}', 'OPTICS', '{}')"
REQUEST = "(select request_id from imaging.request where name = '{}')"
BASE = "(select current_base_plan_id from tgu.spacecraft_planning_state where spacecraft_id = '{}')"
LAST_PLAN = "from tgu.planned_plan where spacecraft_id = '{}' and is_planned order by start_time desc limit 1"
FREE = ["90001", "90002"]


def box(west):
    return f"POLYGON(({west} 0,{west + 1} 0,{west + 1} 1,{west} 1,{west} 0))"


def passport(route_id, west):
    times = {"beginDateTime": "2026-02-28T23:00:00Z", "endDateTime": "2026-02-28T23:01:00Z"}
    return {"routeId": route_id, "geometry": box(west), **times}


# Each in a session of its own. None names the spacecraft in FREE, or the requests "free" and "ending".
VERBS = [
    "select tgu.hold_spacecraft('90003', 'x')",
    "select tgu.resume_spacecraft('90004')",
    f"select tgu.withdraw_plan({BASE.format(90005)}, 'x')",
    f"select tgu.reissue_plan({BASE.format(90006)}, 'x')",
    f"select tgu.adopt_plan(gen_random_uuid(), p.spacecraft_id, p.start_time, p.end_time, p.kpp_id, 'x')"
    f" from (select * {LAST_PLAN.format(90007)}) p",
    "select tgu.set_spacecraft_rules('90008', priority => 2)",
    "select tgu.declare_downtime('90009', core.now() + '2 days', null, 'x')",
    "select tgu.reset_spacecraft_rules('90010'), tgu.lift_downtime(1)",
    "select tgu.request_sync(), tgu.request_refresh('90001'), tgu.request_rebuild('90002'), ops.refresh_fleet()",
    "update tgu.settings set pass_drift_tolerance = '31 s', external_points_lookahead = '50 hours'",
    "update core.settings set max_job_attempts = 11",
    "update imaging.settings set late_passport_window = '2 days'",
    "select tgu.declare_outage('MATERA', core.now() + '1 day', null, 'x')",
    "select tgu.lift_outage(1)",
    "select tgu.set_station('SVALBARD', 21), tgu.forget_station('FAIRBANKS')",
    "select ops.dismiss_flag(flag_id, 'x') from core.flag where kind = 'MESSAGES_LOST'",
    "select ops.dismiss_dead_letter(1, 'x'), ops.take_for_replay(2, null, 'x'), ops.dismiss_dead_letters('t', 3, 'x')",
    "select ops.retry_jobs('PUBLISH'), ops.retry_job('PUBLISH', 'dead letter 1'), ops.retry_event(2)",
    "select ops.discard_event(event_id, 'x') from core.outbox where topic = 'missing'",
    "select ops.forget_forecasts()",
    "select ops.run_step(step) from unnest(enum_range(null::ops.step)) step",
    """select count(*) from tgu.apply_signals('[{"spacecraft_id": "90003"}, {"spacecraft_id": "x", "norad_id": 5}]')""",
    f"select {ORDER.format(box(50), '1 day', 'new')}",
    f"""select imaging.import_requests('[{{"label": "1", "name": "imported", "area": "{box(40)}"}}]',
        jsonb_build_object('begins_at', core.now(), 'ends_at', core.now() + '1 day', 'survey_type', 'OPTICS',
          'importance', 1, 'coverage_required_percent', 100))""",
    f"select imaging.change_request({REQUEST.format('changed')}, importance => 2)",
    f"select imaging.delete_request({REQUEST.format('deleted')})",
    f"select imaging.apply_route('by hand', '{box(60)}', core.now(), core.now())",
    "select imaging.assess_route('unrated', 'x', cloud_cover => 5)",
    "select imaging.retract_route('old', 'x')",
    "select imaging.rebuild_grid()",
]


def prepare(system):
    """A fleet with an accepted plan each, and something for every verb to work on."""
    db = system.db
    db.run("""update tgu.settings set notification_before_start = '3 hours', external_points_lookahead = '2 days';
        select tgu.set_station(id, 20) from unnest('{SVALBARD,FAIRBANKS,TROLL}'::text[]) id""")
    for west, name in enumerate(["free", "ending", "changed", "deleted"]):
        db.run(f"select {ORDER.format(box(10 * west), '1 hour' if name == 'ending' else '1 day', name)}")
    db.run(f"""select imaging.apply_route('old', '{box(70)}', core.now(), core.now());
        select imaging.apply_route('unrated', '{box(80)}', core.now(), core.now());
        select ops.report_lost_messages('t', 0, 1, 2), test.add_dead_letters('t', 3);
        select core.publish(array[('request ' || {REQUEST.format("ending")}, 'missing', null, 'x', null)::core.event]);
        update core.settings set max_outbox_attempts = 1;
        select test.fail_all('PUBLISH', 'no such topic')""")
    system.pod("sync,refresh,rebuild,issue,signals,decisions,routes", poll_seconds=1)
    db.wait_for("select count(current_base_plan_id) = 10 from tgu.spacecraft_planning_state")
    db.run("select tgu.hold_spacecraft('90004', 'x'), tgu.declare_outage('TROLL', core.now() + '1 day', null, 'x')")
    db.run("select tgu.set_spacecraft_rules('90010', priority => 2)")
    db.run("select tgu.declare_downtime('90010', core.now() + '2 days', null, 'x')")
    db.wait_for("select not exists (select from core.job where msg_id is not null and kind <> 'FORECAST')")


def accepted(db):
    query = "select count(*) from tgu.planned_plan where status = 'ACCEPTED' and spacecraft_id = %s"
    return [db.value(query, spacecraft) for spacecraft in FREE]


def test_with_every_verb_left_uncommitted_the_rest_goes_on_and_nothing_is_lost(db, kafka):
    with System(db, kafka, spacecraft=10) as system:
        prepare(system)
        db.run("update core.job set updated_at = updated_at - interval '1 hour' where kind = 'SYNC'")  # so one is due
        sessions = [db.connect("tgu_operator") for _ in VERBS]
        for session, verb in zip(sessions, VERBS, strict=True):
            session.execute("set lock_timeout = '5s'")
            assert session.execute(verb).rowcount, verb

        db.run("set lock_timeout = '20s'")
        db.run("select tgu.declare_outage('HARTEBEESTHOEK', core.now() + '1 day', null, 'committed meanwhile')")
        system.send("routes", passport("held up", 20), passport("by hand", 60), passport("behind", 0))
        system.send("signals", *({"spacecraftId": str(90001 + number)} for number in range(10)))
        for hours in range(1, 10):
            db.run("select sandbox.set_clock(test.at(make_interval(hours => %s)))", hours)
            db.run("call ops.tick()")
            assert db.rows("select step, last_error from ops.heartbeat where last_error is not null") == []
            db.wait_for(
                """select count(*) = 2
                   from tgu.next_issue i join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
                   where spacecraft_id = any (%s) and i.waits_for is null and i.due_at > core.now()
                     and v.fetched_at = core.now()""",
                FREE,
                timeout=30,
            )
        assert min(accepted(db)) > 1
        assert db.rows("select from tgu.planned_plan where status = 'EXPIRED' and spacecraft_id = any (%s)", FREE) == []
        assert db.rows("select name, status from imaging.request where name in ('free', 'ending') order by 1") == [
            ("ending", "EXPIRED"),
            ("free", "COMPLETED"),
        ]
        assert db.column("select order_key from core.waiting_message where role = 'routes' order by 1") == [
            "by hand",
            "held up",
        ]

        for session in sessions:
            session.rollback()
        db.wait_for(
            """select not exists (select from core.waiting_message) and not exists (select from tgu.postponed_replan)
               and not exists (select from core.postponed_signal where kind <> 'PUBLISH')"""
        )
        assert db.value("select status from imaging.request where name = 'changed'") == "COMPLETED"
        assert db.value("select count(*) from core.dead_letter") == 3
        assert system.breaches() == []


@pytest.mark.parametrize(
    "verb",
    [
        "tgu.resolve_attempt(%(id)s, 'REJECTED', 'x')",
        "test.decide(%(id)s, 'REJECTED')",
        "test.decide(%(id)s, 'REJECTED'), tgu.record_acceptance(%(id)s, 'x')",
    ],
)
def test_an_uncommitted_decision_locks_only_its_spacecraft_and_its_rebuild(db, verb):
    db.run("select test.planned_fleet(1, 2), tgu.set_station('A', 5)")
    db.run("select test.rebuild('1h', '7h', '13h', '19h')")
    db.connect().execute(f"select {verb}", {"id": db.value("select test.issue()")})

    db.run("set lock_timeout = '5s'")
    assert db.value("select test.decide(active_attempt_id, 'ACCEPTED') from test.state('2')") == "APPLIED"
    db.run("select test.rebuild('7h', '13h')")
    assert db.value("select test.plans('2')") == ["1-7 ACCEPTED", "7-13 PLANNED", "13-19 SUPERSEDED"]


def test_a_change_that_commits_beside_a_locked_spacecraft_reaches_it_before_its_next_issue(db):
    db.run("select test.planned_fleet(1, 2)")
    holding = db.connect("tgu_operator")
    holding.execute("select tgu.hold_spacecraft('1', 'x')")

    db.run("set lock_timeout = '5s'; update tgu.settings set pass_drift_tolerance = '31 s'")
    db.run("select test.rebuild('1h', '7h')")
    holding.rollback()

    assert db.column("select spacecraft_id from tgu.claim_due_plans('pod', 9)") == ["2"]
    assert db.column("select key from tgu.claim_rebuilds('pod', 9)") == ["1"]


def left_open(db, statement):
    """Runs it as an operator who does not commit. From here on, waiting for a lock is an error."""
    session = db.connect("tgu_operator")
    session.execute(statement)
    db.run("set lock_timeout = '2s'")
    return session


def test_an_uncommitted_enable_issuing_issues_nothing_and_stops_no_planning(db):
    db.run("update tgu.settings set issuing_enabled = false")
    operator = left_open(db, "select ops.enable_issuing('x')")

    db.run("select test.planned_fleet(), test.tick()")
    assert db.value("select test.issue()") is None
    operator.commit()
    assert db.value("select test.issue()")


def test_an_uncommitted_confirmation_stops_no_sync_and_covers_no_shorter_list(db):
    db.run("select test.planned_fleet(1, 2, 3, 4, 5, 6), test.sync(1, 2, 3)")
    operator = left_open(db, "select tgu.confirm_reply(reply_id, 'x') from tgu.suspect_reply")

    db.run("select test.sync(1, 7)")
    operator.commit()
    db.run("select test.sync(1, 7)")

    assert db.value("select count(*) from tgu.spacecraft_snapshot where active") == 7


def test_an_uncommitted_confirmation_stops_no_refresh(db):
    db.run("select test.planned_fleet(1, 2), ops.refresh_fleet(), test.refresh('1h')")
    operator = left_open(db, "select tgu.confirm_passes(max(reply_id), 'x') from tgu.suspect_reply")

    db.run("select test.act_at_once(), test.refetch('{1h,7h,13h,20h}', '1')")
    operator.commit()
    db.run("select test.refresh('1h')")

    passes = "select cardinality(pass_starts) from tgu.spacecraft_visibility_snapshot order by spacecraft_id"
    assert db.column(passes) == [4, 1]


def test_an_uncommitted_forget_forecasts_stops_no_forecast(db):
    db.run("select sandbox.set_clock(test.at('0h')), test.order('old'), test.forecast()")
    operator = left_open(db, "select ops.forget_forecasts()")

    db.run("select sandbox.set_clock(test.at('1h')), test.order('new')")
    assert db.value("select test.forecast()") == 2
    operator.commit()
    assert db.rows("table imaging.forecast") == []


def test_a_plan_is_not_sent_again_while_its_acceptance_waits_for_a_lock(db):
    db.run("select test.planned_fleet(1, 2)")
    attempt = db.value("select test.issue('UNAVAILABLE')")
    operator = left_open(db, f"select tgu.resolve_attempt('{attempt}', 'NOT_STARTED', 'x')")
    db.run("select core.store_waiting_messages('decisions', 't', '{0}', '{0}', '{null}', '{x}', %s)", [str(attempt)])
    operator.commit()
    db.run("select tgu.resolve_attempt(active_attempt_id, 'NOT_STARTED', 'x') from test.state('2')")
    db.run("select test.rebuild('1h', '7h', '13h', '19h'), sandbox.set_clock(test.at('10 min'))")

    assert db.column("select spacecraft_id from tgu.claim_due_plans('pod', 9)") == ["2"]
    assert db.value("select waits_for from tgu.next_issue where spacecraft_id = '1'") == "decision"

    # If it turns out to be a rejection, only its going can wake the issuer.
    db.run("listen tgu_work")
    db.run("select core.settle_waiting_messages(array_agg(message_id), '{}') from core.waiting_message")
    assert [notice.payload for notice in db.connection.notifies(timeout=5, stop_after=1)] == ["ISSUE"]
    assert db.column("select spacecraft_id from tgu.claim_due_plans('pod', 9)") == ["1"]


def test_a_locked_job_hides_none_behind_it_and_a_request_for_it_is_not_lost(db):
    db.run("select test.planned_fleet(1, 2)")
    db.run("select ops.refresh_fleet()")
    holding = db.connect()
    holding.execute("select from core.job where key = '1' for update")

    db.run("set lock_timeout = '5s'; select tgu.request_rebuild('1')")
    assert db.column("select key from tgu.claim_refreshes('pod', 1)") == ["2"]
    assert db.column("select key from tgu.claim_rebuilds('pod', 1)") == []
    holding.rollback()

    assert db.column("select key from tgu.claim_refreshes('pod', 1)") == ["1"]
    assert db.column("select key from tgu.claim_rebuilds('pod', 1)") == ["1"]


def test_a_change_of_a_locked_request_over_http_is_refused_soon_and_can_be_repeated(system, db):
    request_id = db.value(f"select {ORDER.format(box(0), '1 day', 'locked')}")
    api = system.client(system.pod("http", api_token="x" * 32))
    api.headers["Authorization"] = "Bearer " + "x" * 32
    holding = db.connect("tgu_operator")
    holding.execute("select imaging.change_request(%s, importance => 2)", [request_id])

    refused = api.delete(f"/v1/requests/{request_id}", timeout=20)
    holding.rollback()

    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    assert "locked" in refused.json()["detail"]
    assert api.delete(f"/v1/requests/{request_id}").is_success


def test_a_decision_waits_in_order_for_its_locked_spacecraft_and_blocked_ends_the_wait(system, db):
    system.plan_by_hand(30)
    db.run("select test.issue()")
    [attempt] = system.attempts("1")
    holding = db.connect("tgu_operator")
    holding.execute("select tgu.hold_spacecraft('1', 'x')")
    system.pod("decisions")

    first, second = decision_on(attempt, "REJECTED"), decision_on(attempt)
    system.send("decisions", first, *(decision_on(system.attempts(str(number))[0]) for number in range(2, 31)))
    db.wait_for("select count(*) = 29 from tgu.planned_plan where status = 'ACCEPTED'")
    system.send("decisions", second)
    wait_until(lambda: system.committed("decisions") == 31, "the offsets")
    waiting = db.column("select value from core.waiting_message order by message_id")
    assert list(map(json.loads, waiting)) == [first, second]

    db.run("select sandbox.set_clock(test.at('45 min'))")
    db.wait_for("select count(*) from ops.open_transaction where pid = %s", holding.info.backend_pid)
    db.run("update ops.open_transaction set first_seen_at = first_seen_at - interval '15 seconds'")
    operator = db.connect("tgu_operator", autocommit=True)
    [row] = operator.execute("select * from ops.attention where kind in ('BLOCKED', 'SILENT_ATTEMPT')").fetchall()
    assert row.subject == f"tgu_operator, session {holding.info.backend_pid}"
    assert row.detail.endswith("It holds up spacecraft 1. Kafka messages that wait for a lock: 2.")

    with pytest.raises(psycopg.Error, match="needs a note"):
        operator.execute(row.remedy)
    operator.execute(row.remedy.replace("<why>", "gone home"))

    assert str(system.wait_for_attempt("1", "REJECTED").decision_event_id) == first["eventId"]
    assert db.value("select note from core.operator_action where verb = 'end_transaction'") == "gone home"
    assert db.rows("select from ops.attention where kind = 'BLOCKED'") == []
