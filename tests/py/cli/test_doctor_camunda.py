"""What `tgu doctor` says of Camunda."""

import pytest

from tgu_bridge.cli.doctor.camunda import check_camunda
from tgu_bridge.errors import UserError
from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.camunda_api import CamundaApi
from tgu_sandbox.gateway import Gateway


@pytest.fixture
def gateway(monkeypatch):
    with Gateway() as gateway:
        monkeypatch.setenv("TGU_ZEEBE_ADDRESS", gateway.address)
        yield gateway


@pytest.fixture
def camunda(gateway, monkeypatch):
    with CamundaApi(gateway) as camunda:
        monkeypatch.setenv("TGU_CAMUNDA_URL", f"{camunda.url}/v2/")
        yield camunda


async def says(topic):
    [found] = [finding for finding in await check_camunda() if finding.topic == topic]
    return f"{found.verdict} {found.finding} {found.advice}"


@pytest.mark.parametrize(
    ("version", "verdict"),
    [("8.1.9", "fail"), ("8.5.0", "warn"), ("unknown", "warn"), ("8.6.0", "ok"), ("8.10.0-alpha1", "ok")],
)
async def test_a_gateway_that_may_repeat_a_start_is_not_ok(gateway, version, verdict):
    gateway.version = version
    assert (await says("Zeebe")).startswith(f"{verdict} gateway {version} answers")


async def test_a_cluster_that_answers_only_over_rest_is_told_to_turn_grpc_on(gateway, camunda):
    gateway.stop()
    assert "Camunda answers over REST, so its gRPC API is off" in await says("Zeebe")


async def test_a_default_helm_installation_is_reached_by_following_the_advice(gateway, monkeypatch):
    gateway.authorization = "Basic ZGVtbzpkZW1v"
    assert "Check TGU_ZEEBE_USERNAME and _PASSWORD" in await says("Zeebe")

    monkeypatch.setenv("TGU_ZEEBE_USERNAME", "demo")
    monkeypatch.setenv("TGU_ZEEBE_PASSWORD", "demo")
    assert "set TGU_ZEEBE_ALLOW_PLAINTEXT=true" in await says("Zeebe")

    monkeypatch.setenv("TGU_ZEEBE_ALLOW_PLAINTEXT", "true")
    assert (await says("Zeebe")).startswith("ok")


async def test_a_password_is_not_sent_to_a_plain_url_unasked(camunda, monkeypatch):
    monkeypatch.setenv("TGU_ZEEBE_USERNAME", "demo")
    monkeypatch.setenv("TGU_ZEEBE_PASSWORD", "demo")
    with pytest.raises(UserError, match="TGU_CAMUNDA_URL: expected https"):
        await check_camunda()


async def test_the_deployed_process_is_checked_for_its_message_start_event(gateway, camunda, tmp_path):
    assert (await says("Camunda")).startswith("warn its search shows no process createSatelliteMission")

    other = tmp_path / "other.bpmn"
    other.write_text(BPMN_FILE.read_text().replace('name="createSatelliteMission"', 'name="other"'))
    gateway.deploy(other)
    assert "version 1 has no message start event of that name" in await says("Camunda")

    gateway.deploy(BPMN_FILE)
    assert "version 2 can be started by message" in await says("Camunda")


async def test_a_search_that_ignores_its_filter_fails(camunda, monkeypatch):
    monkeypatch.setattr(camunda, "instances", lambda _: [{"processInstanceKey": "7", "state": "ACTIVE"}])
    assert (await says("Camunda")).startswith("fail its search finds an attempt that never existed")
