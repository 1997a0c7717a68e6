"""One spacecraft, locked by a transaction that an operator left open, holds up no other's start or report."""


def test_a_report_that_meets_a_lock_waits_while_the_others_go_on(system):
    system.plan_by_hand(5)
    operator = system.db.connect("tgu_operator")

    def lock_the_first(instance):
        if len(system.gateway.instances) == 1:
            operator.execute("select tgu.hold_spacecraft(%s, 'left open')", [instance.variables["spacecraftId"]])

    system.gateway.on_create = lock_the_first
    system.pod("issue")

    system.db.wait_for("select count(*) = 4 from tgu.plan_issue_attempt where status = 'STARTED'")
    first = system.gateway.instances[0]
    assert [attempt.status for attempt in system.attempts(first.variables["spacecraftId"])] == ["STARTING"]

    operator.rollback()
    assert system.wait_for_attempt(first.variables["spacecraftId"], "STARTED").process_instance_key == first.key


def test_a_locked_spacecraft_holds_up_no_other_resend(db):
    db.run("select test.fleet_by_message(1, 2), test.issue('UNAVAILABLE')")
    operator = db.connect("tgu_operator")
    operator.execute("select tgu.hold_spacecraft('1', 'left open')")

    assert db.column("select spacecraft_id from tgu.claim_due_plans('pod', 1)") == ["2"]
