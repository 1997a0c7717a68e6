"""Signals lock the jobs that exist, and then add the others. Each case here runs on connections of its own."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

SIGNAL = "select core.enqueue('PUBLISH', %s, 'TEST')"
CLAIM = "select key from core.claim_jobs('PUBLISH', 'pod', 1000) order by 1"


@pytest.mark.parametrize("size", [1, 2, 500])
def test_no_pending_job_runs_before_its_signaller_commits(db, size):
    keys = [str(number) for number in range(size)]
    db.run(SIGNAL, [*keys, "other"])
    signaller = db.connect()
    signaller.execute(SIGNAL, [keys])
    assert db.column(CLAIM) == ["other"]
    signaller.commit()
    assert db.column(CLAIM) == sorted(keys)


def test_a_signal_that_loses_the_race_to_add_a_job_still_has_a_run_after_its_commit(db):
    first, second = db.connect(), db.connect()
    first.execute(SIGNAL, [["a"]])
    with ThreadPoolExecutor() as pool:
        signalled = pool.submit(second.execute, SIGNAL, [["a"]])
        try:
            db.wait_until_blocked(second)
        finally:
            first.commit()
        signalled.result()

    assert db.column(CLAIM) == ["a"]
    second.commit()
    db.run("select core.complete_jobs('PUBLISH', '{a}')")
    assert db.column(CLAIM) == ["a"]


def test_a_signal_does_not_wait_out_of_order_for_a_job_that_was_added_meanwhile(db):
    db.run(SIGNAL, ["c"])
    holder, early, late = db.connect(), db.connect(autocommit=True), db.connect()
    holder.execute(SIGNAL, [["c"]])
    with ThreadPoolExecutor() as pool:
        # It has seen no job for a, and will have locked c before it turns to a.
        signalled = pool.submit(early.execute, SIGNAL, [["a", "c"]])
        try:
            db.wait_until_blocked(early)
            db.run(SIGNAL, ["a"])
            late.execute(SIGNAL, [["a"]])
            holder.commit()
            signalled.result(timeout=20)
            late.execute(SIGNAL, [["c"]])
        finally:
            holder.commit()
            late.commit()

    assert db.column("select keys from core.postponed_signal") == [["a"]]
    assert db.column(CLAIM) == ["a", "c"]


def test_a_signal_at_commit_does_not_wait_for_a_job_that_is_being_added(db):
    adding = db.connect()
    adding.execute(SIGNAL, [["a"]])
    db.run("set statement_timeout = '20s'")
    db.run("select core.enqueue_at_commit('PUBLISH', '{a}', 'TEST')")
    assert db.column(CLAIM) == []
    adding.rollback()
    assert db.column(CLAIM) == ["a"]


def test_an_event_whose_signal_is_postponed_is_no_breach_and_is_sent(db):
    publish = "select core.publish_at_commit(array[('s', 'topic', null, 'value', null)::core.event])"
    db.run(publish)
    [first] = db.rows("select * from core.claim_events('pod', 1)")
    confirming = db.connect()
    confirming.execute("select core.confirm_events('{s}', %s, %s)", [[first.lease], [first.event_id]])
    db.run(publish)
    confirming.commit()

    assert db.rows("select * from ops.check_invariants()") == []
    assert db.column("select event_id from core.claim_events('pod', 1)") == [first.event_id + 1]


@pytest.mark.parametrize("batch_size", [10, 300])
def test_signallers_never_deadlock_while_jobs_come_and_go(db, batch_size):
    keys = [str(number) for number in range(2 * batch_size)]

    def signal_and_work(seed):
        chance, connection = random.Random(seed), db.connect(autocommit=True)
        for _ in range(25):
            connection.execute(SIGNAL, [chance.choices(keys, k=batch_size)])
            connection.execute(
                """select core.confirm_events(array_agg(key), array_agg(lease), '{}')
                from core.claim_jobs('PUBLISH', 'pod', %s)""",
                [batch_size // 2],
            )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(signal_and_work, range(4)))

    assert db.value("select count(*) from pgmq.q_tgu_publish") == db.value("select count(*) from core.job")
