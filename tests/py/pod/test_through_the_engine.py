"""The one path that runs against a real Zeebe with TGU_TEST_BACKEND=docker, and against the stand-in otherwise."""

from support.system import run_tgu


def test_the_deployed_process_carries_each_due_plan_to_its_acceptance(system, db, zeebe_address):
    deployed = run_tgu("bpmn", "deploy", "--yes", zeebe_address=zeebe_address)
    assert deployed.returncode == 0, deployed.stderr
    db.run("update tgu.settings set notification_before_start = '4 hours'")

    system.pod(zeebe_address=zeebe_address)

    db.wait_for(
        """select count(distinct a.spacecraft_id) = 3
           from tgu.plan_issue_attempt a join tgu.spacecraft_planning_state s on s.current_base_plan_id = a.plan_id
           where a.status = 'ACCEPTED' and a.process_instance_key is not null"""
    )
