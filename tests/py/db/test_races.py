"""Two transactions at the worst moment, on connections of their own."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest

CLAIM = "select count(*) from tgu.claim_due_plans('pod', 9)"
SIGNAL = """select count(*) from tgu.apply_signals('[{"spacecraft_id": "1"}]')"""


@pytest.fixture(autouse=True)
def fleet(db):
    db.run("select test.planned_fleet(1, 2)")
    db.run("set lock_timeout = '20s'")
    yield
    assert db.rows("select * from ops.check_invariants()") == []


def uncommitted(db, statement):
    connection = db.connect()
    connection.execute(statement)
    return connection


def race(db, first, second):
    """Runs `second` while `first` is uncommitted, sees it wait, commits, and returns the answer to `second`."""
    holder, waiter = uncommitted(db, first), db.connect(autocommit=True)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(lambda: waiter.execute(second).fetchone()[0])
        try:
            db.wait_until_blocked(waiter)
        finally:
            holder.commit()
        return answer.result()


def decide(attempt, verdict, event=None):
    return f"select test.decide('{attempt}', '{verdict}', '{event or uuid4()}')"


def store_chain(claim, boundaries):
    chain = f"('{claim.key}', '{claim.lease}', {claim.revision}, test.links('{boundaries}'))::tgu.calculated_chain"
    return f"select tgu.store_chains(jsonb_build_array({chain}))"


def claimed_rebuild(db):
    db.run("select tgu.request_rebuild('1')")
    return db.rows("select * from tgu.claim_rebuilds('pod', 1)")[0]


def test_a_job_does_not_run_ahead_of_a_signal_that_commits_late(db):
    db.run(SIGNAL)
    late = uncommitted(db, SIGNAL)
    assert db.value("select test.lease('REFRESH')") is None
    late.commit()
    assert db.value("select test.lease('REFRESH')") is not None


@pytest.mark.parametrize("signal_is_first", [True, False])
def test_a_signal_that_meets_the_end_of_a_run_causes_one_more(db, signal_is_first):
    db.run(SIGNAL)
    passes = db.value(
        "select array_agg(('1', test.lease('REFRESH'), 1, 'x', '{}', '{}', '{}')::tgu.fetched_passes)::text"
    )
    db.run("select sandbox.set_clock(test.at('20h'))")
    finish = f"select tgu.store_passes('{passes}')"
    race(db, *((SIGNAL, finish) if signal_is_first else (finish, SIGNAL)))
    assert db.rows("select status, attempts, last_error from test.job('REFRESH')") == [("PENDING", 0, None)]


def test_two_first_signals_make_one_job(db):
    unlisted = """select count(*) from tgu.apply_signals('[{"spacecraft_id": "x", "norad_id": 9}]')"""
    race(db, unlisted, unlisted)
    assert db.value("select count(*) from pgmq.q_tgu_refresh") == 1


@pytest.mark.parametrize(("verb", "claim"), [("refresh", "claim_refreshes"), ("rebuild", "claim_rebuilds")])
def test_two_claimers_share_the_jobs_without_waiting(db, verb, claim):
    db.run(f"select tgu.request_{verb}(spacecraft_id) from tgu.spacecraft_snapshot")
    other = db.connect()
    theirs = [row.key for row in other.execute(f"select key from tgu.{claim}('other', 1)")]
    ours = db.column(f"select key from tgu.{claim}('pod', 9)")
    other.commit()
    assert sorted(theirs + ours) == ["1", "2"]


def test_two_claimers_share_the_due_plans_without_waiting(db):
    other = uncommitted(db, "select tgu.claim_due_plans('other', 1)")
    assert db.value(CLAIM) == 1
    other.commit()
    assert db.value(CLAIM) == 0
    assert db.column("select spacecraft_id from tgu.plan_issue_attempt order by 1") == ["1", "2"]


def test_a_claim_that_rolls_back_leaves_its_plans_due(db):
    uncommitted(db, CLAIM).rollback()
    assert db.value(CLAIM) == 2


def test_a_result_that_meets_a_takeover_is_refused(db):
    zombie = claimed_rebuild(db)
    db.run("select sandbox.travel('301 s')")
    race(db, "select tgu.claim_rebuilds('heir', 1)", store_chain(zombie, "{2h,8h}"))
    assert db.value("select test.plans()") == ["1-7 PLANNED", "7-13 PLANNED", "13-19 PLANNED"]
    assert db.value("select locked_by from test.job('REBUILD')") == "heir"


def test_a_result_that_is_being_stored_is_not_taken_over(db):
    slow = claimed_rebuild(db)
    db.run("select sandbox.travel('301 s')")
    storing = uncommitted(db, store_chain(slow, "{2h,8h}"))
    assert db.rows("select from tgu.claim_rebuilds('heir', 1)") == []
    storing.commit()
    assert db.value("select status from test.plan_at('2h')") == "PLANNED"


def test_a_chain_that_meets_a_decision_is_calculated_again(db):
    attempt = db.value("select test.issue()")
    race(db, decide(attempt, "REJECTED"), store_chain(claimed_rebuild(db), "{7h,14h}"))
    assert db.value("select test.plans()") == ["1-7 PLANNED", "7-13 PLANNED", "13-19 PLANNED"]
    assert db.value("select status from test.job('REBUILD')") == "PENDING"


def test_a_decision_that_meets_a_stored_chain_asks_for_another(db):
    attempt = db.value("select test.issue()")
    assert race(db, store_chain(claimed_rebuild(db), "{7h,14h}"), decide(attempt, "REJECTED")) == "APPLIED"
    assert db.value("select status from test.job('REBUILD')") == "PENDING"


@pytest.mark.parametrize("decision_is_first", [True, False])
def test_a_decision_and_a_report_agree_in_either_order(db, decision_is_first):
    attempt = db.value("select test.issue(null)")
    calls = [decide(attempt, "ACCEPTED"), f"select test.report('{attempt}', 'OK', 7)"]
    race(db, *(calls if decision_is_first else reversed(calls)))
    assert db.rows("select status, process_instance_key from test.attempt(%s)", attempt) == [("ACCEPTED", 7)]


def test_a_claim_passes_over_a_spacecraft_whose_decision_is_being_applied(db):
    attempt = db.value("select test.issue()")
    db.run("select sandbox.set_clock(test.at('6h'))")
    deciding = uncommitted(db, decide(attempt, "ACCEPTED"))
    assert db.value(CLAIM) == 0
    deciding.commit()
    db.run("select test.rebuild('7h', '13h')")
    assert db.value(CLAIM) == 1


def test_the_tick_passes_over_a_spacecraft_whose_decision_is_being_applied(db):
    attempt = db.value("select test.issue(null)")
    db.run("select sandbox.set_clock(test.at('10 min'))")
    deciding = uncommitted(db, decide(attempt, "ACCEPTED"))
    db.run("call ops.tick()")
    deciding.commit()
    assert db.column("select status from tgu.plan_issue_attempt order by spacecraft_id") == ["ACCEPTED", "AMBIGUOUS"]
    assert db.column("select last_error from ops.heartbeat where last_error is not null") == []


@pytest.mark.parametrize(("timeout", "outcome"), [("null", "APPLIED"), ("'0'", "STALE")])
def test_a_decision_waits_for_the_tick_and_sees_what_it_did(db, timeout, outcome):
    attempt = db.value("select test.issue(null)")
    db.run(f"update tgu.settings set decision_timeout = {timeout}; select sandbox.set_clock(test.at('2h'))")
    assert race(db, "select test.tick(); select test.tick()", decide(attempt, "REJECTED")) == outcome


def test_a_decision_that_meets_the_pruning_of_its_plan_is_answered(db):
    attempt = db.value("select test.issue('NOT_FOUND')")
    db.run("select sandbox.set_clock(test.at('100 days')); select ops.run_step('EXPIRE_PLANS')")
    assert race(db, "select ops.run_step('PRUNE')", decide(attempt, "REJECTED")) == "UNKNOWN_ATTEMPT"


def test_of_two_opposite_decisions_one_applies(db):
    attempt = db.value("select test.issue()")
    assert race(db, decide(attempt, "REJECTED"), decide(attempt, "ACCEPTED")) == "STALE"
    assert db.value("select test.open_flags()") == ["CONTRADICTING_DECISION"]


@pytest.mark.parametrize("second_spacecraft", ["1", "2"])
def test_one_event_id_in_two_transactions_applies_once(db, second_spacecraft):
    first, event = db.value("select test.issue()"), uuid4()
    second = db.value("select active_attempt_id from test.state(%s)", second_spacecraft)
    assert race(db, decide(first, "ACCEPTED", event), decide(second, "ACCEPTED", event)) == "DUPLICATE"
    assert db.value("select count(*) from tgu.planned_plan where status = 'ACCEPTED'") == 1


def test_recovering_a_claim_waits_for_it_and_returns_its_attempts(db):
    claim = uuid4()
    recover = f"select count(*) from tgu.recover_claim('{claim}')"
    assert race(db, f"select tgu.claim_due_plans('pod', 9, '{claim}')", recover) == 2

    db.run("select test.report(active_attempt_id, 'OK') from test.state('1')")
    assert db.value(recover) == 1
    assert db.value("select count(*) from tgu.recover_claim(gen_random_uuid())") == 0


def test_a_hold_that_is_being_set_lets_no_plan_slip_out(db):
    holding = uncommitted(db, "select tgu.hold_spacecraft('1', 'safe mode')")
    assert db.column("select spacecraft_id from tgu.claim_due_plans('pod', 9)") == ["2"]
    holding.commit()
    assert db.value(CLAIM) == 0


def test_adoption_waits_for_a_claim_and_is_then_refused(db):
    adopt = "select tgu.adopt_plan(gen_random_uuid(), '1', test.at('1h'), test.at('7h'), 'A', 'cut-over')"
    with pytest.raises(psycopg.Error, match=r"overlaps plan .* which is ISSUING"):
        race(db, CLAIM, adopt)


def test_an_event_that_commits_while_its_stream_is_confirmed_is_still_sent(db):
    publish = "select core.publish(array[('s', 't', null, '{}', null)]::core.event[])"
    db.run(publish.format("first"))
    [sent] = db.rows("select * from core.claim_events('pod', 9)")
    race(db, publish.format("late"), f"select core.confirm_events('{{s}}', '{{{sent.lease}}}', '{{{sent.event_id}}}')")
    assert db.column("select value from core.claim_events('pod', 9)") == [b"late"]
