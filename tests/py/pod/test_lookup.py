"""A real pod that asks a stand-in for Camunda's REST API about its attempts."""

from base64 import b64encode
from http import HTTPStatus

from tgu_sandbox.camunda_api import CamundaApi

LOGIN = {"zeebe_username": "tgu", "zeebe_password": "hunter2", "zeebe_allow_plaintext": True, "zeebe_tenant_id": "eo"}


def test_an_ambiguous_start_is_settled_and_explained_by_what_the_search_shows(system):
    def row_says(words):
        system.travel(seconds=10)
        system.db.run("select core.wake('LOOKUP')")
        return system.db.wait_for("select kind from ops.attention where detail like %s", f"%{words}%")

    system.plan_by_hand(1)
    gateway = system.gateway
    gateway.authorization, gateway.tenant_id = "Basic " + b64encode(b"tgu:hunter2").decode(), "eo"
    gateway.faults.cut_after_create = gateway.faults.silent = True
    camunda = system.enter_context(CamundaApi(gateway))
    camunda.lagging = True
    system.pod("issue", camunda_url=camunda.url, **LOGIN)
    system.db.wait_for("select looked_up_at from tgu.plan_issue_attempt")
    assert row_says("shows no instance") == "AMBIGUOUS_START"

    camunda.status = HTTPStatus.SERVICE_UNAVAILABLE
    assert row_says("Camunda answered HTTP 503") == "AMBIGUOUS_START"

    [instance] = gateway.instances
    instance.incident, camunda.lagging, camunda.status = "no link to the station", False, None
    assert row_says("JOB_NO_RETRIES at sendSatellitePlan: no link to the station") == "SILENT_ATTEMPT"
    [attempt] = system.attempts("1")
    assert (attempt.status, attempt.process_instance_key) == ("STARTED", instance.key)

    instance.state = "TERMINATED"
    assert row_says("was cancelled") == "SILENT_ATTEMPT"
