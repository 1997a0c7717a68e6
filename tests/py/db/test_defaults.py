from db.caller import Caller
from tgu_bridge.chain import Rules
from tgu_bridge.pod.planning_inputs import read_spacecraft


def test_tgu_plan_and_a_fresh_database_have_the_same_rules(db):
    db.run("select test.sync(1)")
    [inputs] = Caller(db.connection, ["1"]).call("tgu.chain_inputs", "1")
    assert read_spacecraft(inputs).rules == Rules()
