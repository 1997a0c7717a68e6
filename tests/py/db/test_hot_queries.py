"""The pod's calls read no table whole that grows with history, even on query plans made while it was empty."""

from collections import Counter
from uuid import uuid4

import pytest

from db.caller import MIDNIGHT, Caller, decision
from tgu_bridge.db.connection import as_jsonb

FLEET = ("1", "2")
HISTORY_ROWS = 1000
GROWING = [
    "tgu.planned_plan",
    "tgu.plan_issue_attempt",
    "tgu.processed_plan_decision_event",
    "tgu.status_change",
    "imaging.request",
    "imaging.request_area",
    "imaging.request_route_match",
    "imaging.route",
    "imaging.status_change",
]
ROWS_READ = """
    select relid::regclass::text, seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables
    where relid = any (%s::regclass[])"""
HISTORY = f"""
    insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id, status, accepted_at)
    select '1', t, t + '10 min', 'A', 'ACCEPTED', t
    from generate_series(1, {HISTORY_ROWS}) n, test.at(-n * interval '10 min') t;

    set session_replication_role = replica;
    insert into tgu.plan_issue_attempt (
      plan_id, spacecraft_id, attempt_no, status, cause, claim, claimed_by, report_by, finished_at)
    select plan_id, '1', 1, 'ACCEPTED', 'DECISION', plan_id, 'pod', start_time, start_time
    from tgu.planned_plan where start_time < test.at('0h');
    reset session_replication_role;

    insert into tgu.processed_plan_decision_event (event_id, attempt_id, decision)
    select attempt_id, attempt_id, 'ACCEPTED' from tgu.plan_issue_attempt;

    select test.request('old ' || n, box, begins_at => test.at('0h'), ends_at => test.at('9 days')),
      test.route('old ' || n, box, test.at('0h'))
    from generate_series(1, {HISTORY_ROWS}) n, test.box(n / 50.0, 40, n / 50.0 + 0.01, 40.01) box;
    select sandbox.travel('1 min'), test.tick() from generate_series(1, 5)"""


class CountingCaller(Caller):
    """Notes the most rows that one call of each function read from each table."""

    def __init__(self, connection):
        super().__init__(connection, FLEET)
        self.most_read = Counter()

    def call(self, function, *arguments):
        with self.connection.transaction():
            before = dict(self.rows(ROWS_READ, GROWING))
            result = super().call(function, *arguments)
            self.most_read |= {(function, table): read - before[table] for table, read in self.rows(ROWS_READ, GROWING)}
        return result


def work_for_one_plan(db, pod):
    """All that a pod does for each spacecraft's next plan, and for one order."""
    pod.signal(FLEET)
    pod.work_off_jobs()
    db.run("select sandbox.set_clock(greatest(max(due_at), core.now())) from tgu.next_issue")
    now = db.value("select core.now()")
    pod.call("tgu.seconds_until_issue")
    orders = pod.call("tgu.claim_due_plans", "pod", 10)
    pod.report(orders, "OK")
    assert pod.decide([decision(order, "ACCEPTED", uuid4()) for order in orders]) == ["APPLIED"] * len(FLEET)

    name = str(uuid4())
    db.run("select test.request(%s, begins_at => core.now() - interval '1h', ends_at => core.now() + '1h')", name)
    passport = {"route_id": name, "footprint": db.value("select test.strip(-1, 3)"), "begins_at": now, "ends_at": now}
    pod.call("imaging.apply_routes", as_jsonb([passport]))
    assert db.value("select test.progress(%s)", name) == "COMPLETED 100"
    for step in db.column("select unnest(enum_range(null::ops.step))::text"):
        pod.call("ops.run_step", step)


@pytest.mark.parametrize("statistics", ["from the empty tables", "current"])
def test_no_call_of_a_pod_reads_a_growing_table_whole(db, statistics):
    db.run("select sandbox.set_clock(%s), tgu.set_station('A', antennas => 2), tgu.request_sync()", MIDNIGHT)
    for table in GROWING:
        db.run(f"alter table {table} set (autovacuum_enabled = off); analyze {table}")
    pod = CountingCaller(db.connect(autocommit=True))
    for _ in range(7):  # PostgreSQL settles on a query plan after five runs
        work_for_one_plan(db, pod)
    db.run(HISTORY)
    if statistics == "current":
        db.run("analyze")
    pod.most_read.clear()

    work_for_one_plan(db, pod)

    assert {table for _, table in pod.most_read} >= {"tgu.planned_plan", "imaging.request"}
    whole = [
        f"{call} read {rows} of {table}" for (call, table), rows in pod.most_read.items() if rows >= HISTORY_ROWS / 2
    ]
    assert not whole, "\n".join(whole)
