"""What a pod does about time that has passed without it."""


def test_a_pod_runs_the_tick_when_pg_cron_has_not(system):
    system.plan_by_hand(1)
    system.pod("http")
    system.db.wait_for("select count(*) = 5 from ops.heartbeat")

    system.travel(hours=2)

    system.db.wait_for("select (test.plan_at('1h')).status = 'EXPIRED'")


def test_a_pod_that_was_held_up_past_its_lease_does_not_send(system):
    system.plan_by_hand(1)
    system.db.run("update core.settings set worker_lock_ttl = '1 second'")
    blocker = system.db.connect()
    blocker.execute("lock tgu.status_change")
    system.pod("issue")
    system.db.wait_for(
        """select count(*) from pg_stat_activity where datname = current_database()
           and query like '%claim_due_plans%' and wait_event_type = 'Lock' and now() - query_start > '1 second'"""
    )

    blocker.rollback()

    attempt = system.wait_for_attempt("1", "FAILED")
    assert (attempt.start_error.partition(":")[0], attempt.plan_status) == ("NOT_SENT", "PLANNED")
    assert system.gateway.calls == []
