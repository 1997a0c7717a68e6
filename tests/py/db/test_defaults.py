from tgu_bridge.chain import Rules
from tgu_bridge.pod.rebuild import read_inputs


def test_tgu_plan_and_a_fresh_database_have_the_same_rules(db):
    db.run("select test.sync(1)")
    [inputs] = db.rows("select * from tgu.chain_inputs('1')")
    _, rules = read_inputs(inputs)
    assert rules == Rules()
