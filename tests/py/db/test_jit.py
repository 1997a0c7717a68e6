"""A planner switch makes a query look costly, and JIT then spends 300 ms compiling it at every call."""

ONE_PLANS_LIFE = (
    "select test.planned_fleet(1)",
    "select test.decide(test.issue(), 'ACCEPTED')",
    "select tgu.withdraw_plan((test.plan_at('1h')).plan_id, 'safe mode')",
)


def test_no_change_of_a_plan_is_compiled_while_its_events_are_on(db):
    plans = []
    db.run("update tgu.settings set publish_plan_events = true")
    db.connection.add_notice_handler(lambda notice: plans.append(notice.message_primary))
    db.run("""load 'auto_explain'; set jit = on; set auto_explain.log_min_duration = 0;
        set auto_explain.log_nested_statements = on; set auto_explain.log_level = notice""")

    for statement in ONE_PLANS_LIFE:
        db.run(statement)

    assert any("publish_at_commit" in plan for plan in plans)
    assert [plan[:200] for plan in plans if "\nJIT:" in plan] == []
