"""A commit whose wait for the standby is cut short shows on the primary, and is lost with it.

A pod repeats such a call, finds its own work done, and moves on. So each repeat must wait for the standby too.
"""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from chaos.replication import ReplicatedDatabase
from chaos.traffic import box

ROUTE = {
    "route_id": "r",
    "footprint": json.dumps(box(0, 0, 1, 1)),
    "begins_at": "2026-03-01T00:00Z",
    "ends_at": "2026-03-01T00:01Z",
}
SIGNAL = {"spacecraft_id": "unlisted", "norad_id": 1}
CLAIM = uuid.uuid4()
DECIDE = """
    select tgu.apply_decisions(
      jsonb_agg(to_jsonb(a) || jsonb_build_object('event_id', attempt_id, 'decision', 'ACCEPTED')))
    from tgu.plan_issue_attempt a"""
CREATE = f"select imaging.create_request('{ROUTE['footprint']}', '2100-01-01', '2100-01-02', 'OPTICS', id => '{CLAIM}')"
DEAD_LETTER = "select core.store_dead_letters('topic', '{0}', '{0}', '{key}', '{value}', '{MALFORMED}', '{no JSON}')"

# In order: the decision is for the attempt that the claim opens.
CALLS = {
    "claim": [f"select tgu.claim_due_plans('pod', 1, '{CLAIM}')", f"select tgu.recover_claim('{CLAIM}')"],
    "decision": [DECIDE] * 2,
    "signal": [f"select tgu.apply_signals('{json.dumps([SIGNAL])}')"] * 2,
    "route": [f"select imaging.apply_routes('{json.dumps([ROUTE])}')"] * 2,
    "dead letter": [DEAD_LETTER] * 2,
    "request": [CREATE] * 2,
}


@pytest.fixture(scope="module")
def db_without_standby():
    with ReplicatedDatabase() as db:
        db.run(
            """select cron.unschedule(jobid) from cron.job;
               insert into tgu.spacecraft_planning_state (spacecraft_id) values ('1');
               insert into tgu.spacecraft_snapshot (spacecraft_id, norad_id) values ('1', 1);
               insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id)
               values ('1', now() + '30 minutes', now() + '6 hours', 'A')"""
        )
        db.standby.crash()
        yield db


def waits_for_standby(db, statement):
    """Runs the statement, and kills its connection if its commit waits."""
    session = db.connect(autocommit=True)
    waiting = "select pg_terminate_backend(pid) from pg_stat_activity where pid = %s and wait_event = 'SyncRep'"
    pid = session.info.backend_pid
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(session.execute, statement)
        while not call.done():
            db.run(waiting, pid)
    try:
        call.result()
    except psycopg.OperationalError:
        return True
    return False


def test_a_repeated_call_waits_for_the_standby_although_its_work_seems_done(db_without_standby):
    waited = {name: [waits_for_standby(db_without_standby, call) for call in calls] for name, calls in CALLS.items()}

    assert waited == {name: [True, True] for name in CALLS}
