"""NOTIFY makes commits queue up, so it is sent only when there is something new to do."""

import pytest

REFRESH = "select core.enqueue('REFRESH', '{1}', 'TEST')"


@pytest.fixture
def woken_by(db):
    db.run("select test.planned_fleet()")
    listener = db.connect(autocommit=True)
    listener.execute("listen tgu_work")

    def run(statement):
        db.run(statement)
        db.run("notify tgu_work, 'end'")
        woken = set()
        while "end" not in woken:
            woken |= {notice.payload for notice in listener.notifies(stop_after=1)}
        return woken - {"end"}

    return run


def test_only_the_signal_that_makes_a_job_pending_wakes_the_pods(woken_by):
    assert woken_by(f"begin; {REFRESH}; rollback") == set()
    assert woken_by(REFRESH) == {"REFRESH"}
    assert woken_by(REFRESH) == set()
    assert woken_by("select test.lease('REFRESH')") == set()
    assert woken_by(REFRESH) == set()
    assert woken_by("select core.complete_jobs('REFRESH', '{1}')") == {"REFRESH"}
    assert woken_by("select test.refresh('1h', '7h', '13h', '19h')") == set()


def test_whatever_may_free_a_plan_wakes_the_issuer(woken_by):
    assert woken_by("select test.issue()") == set()
    assert woken_by("select test.decide((test.state()).active_attempt_id, 'REJECTED')") == {"ISSUE", "REBUILD"}
    assert "ISSUE" in woken_by("select test.fail('REBUILD')")
    assert "ISSUE" in woken_by("select test.recalculate('{1h,7h}')")
    assert woken_by("update tgu.settings set notification_before_start = '2h'") == {"ISSUE"}


def test_idle_calls_wake_nobody(woken_by):
    assert woken_by("call ops.tick()") == set()
    assert woken_by("select from tgu.apply_decisions('[]'), tgu.apply_signals('[]')") == set()
    assert woken_by("select from tgu.claim_rebuilds('pod', 9)") == set()
