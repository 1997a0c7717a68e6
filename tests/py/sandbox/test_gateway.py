import asyncio
import json
from datetime import UTC, datetime, timedelta

import grpc
import pytest
from pyzeebe import ZeebeClient, errors

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.decisions import DECISION_TOPIC
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.kafka import EmbeddedKafka, read_topic
from tgu_sandbox.processes import wait_until

PROCESS = "createSatelliteMission"
VARIABLES = {"spacecraftId": "7", "satellitePlanId": "p", "satellitePlanAttemptId": "a"}


@pytest.fixture
def gateway():
    with Gateway(first_key=9007199254741017) as gateway:
        gateway.deploy(BPMN_FILE)
        yield gateway


@pytest.fixture
async def client(gateway):
    async with grpc.aio.insecure_channel(gateway.address) as channel:
        yield ZeebeClient(channel, max_connection_retries=-1)


async def until(condition):
    return await asyncio.to_thread(wait_until, condition, "the gateway")


async def test_a_start_walks_the_tasks_and_keeps_every_digit_of_its_key(gateway, client):
    started = await client.run_process(PROCESS, VARIABLES)
    (instance,) = gateway.instances
    assert started.process_instance_key == instance.key == 9007199254741017
    assert (instance.variables, len(instance.tasks), instance.decision["decision"]) == (VARIABLES, 3, "ACCEPTED")


async def test_a_message_id_is_refused_while_its_message_lives_even_after_the_instance_has_ended(gateway, client):
    async def publish(key="a"):
        await client.publish_message(PROCESS, key, VARIABLES, time_to_live_in_milliseconds=60_000, message_id="a")

    await publish()
    with pytest.raises(errors.MessageAlreadyExistsError):
        await publish()
    assert ([instance.state for instance in gateway.instances], gateway.duplicate_starts()) == (["COMPLETED"], [])

    await publish(key="another")
    gateway.now = lambda: datetime.now(UTC) + timedelta(minutes=1)
    await publish()
    assert (len(gateway.instances), gateway.duplicate_starts()) == (3, ["a"])


async def test_a_message_that_no_process_starts_on_is_published_all_the_same(gateway, client):
    await client.publish_message("other", "a", VARIABLES)
    assert ([call.status for call in gateway.calls], gateway.instances) == ([grpc.StatusCode.OK], [])


async def test_both_probes_answer(client):
    assert (await client.topology()).partitions_count == 1
    health = await client.healthcheck()
    assert health.status == health.ServingStatus.SERVING


async def test_a_process_is_not_found_until_deployed_and_only_a_change_is_a_new_version(client, tmp_path):
    path = tmp_path / "other.bpmn"
    with pytest.raises(errors.ProcessDefinitionNotFoundError):
        await client.run_process("other")
    for ending, version in [("", 1), ("", 1), ("\n", 2)]:
        path.write_text(BPMN_FILE.read_text().replace(PROCESS, "other") + ending)
        await client.deploy_resource(path)
        assert (await client.run_process("other")).version == version


@pytest.mark.parametrize(
    ("fault", "value", "error", "instances"),
    [
        ("refuse", grpc.StatusCode.INTERNAL, errors.ZeebeInternalError, 0),
        ("push_back", True, errors.ZeebeBackPressureError, 0),
        ("cut_after_create", True, errors.ZeebeGatewayUnavailableError, 1),
    ],
)
async def test_a_failed_call_is_recorded_and_its_repeat_is_a_duplicate(gateway, client, fault, value, error, instances):
    setattr(gateway.faults, fault, value)
    with pytest.raises(error):
        await client.run_process(PROCESS, VARIABLES)
    assert (len(gateway.calls), len(gateway.instances), gateway.duplicate_starts()) == (1, instances, [])
    gateway.heal()
    await client.run_process(PROCESS, VARIABLES)
    assert gateway.duplicate_starts() == ["a"]


@pytest.mark.parametrize(("fault", "instances"), [("hang", 0), ("hang_after_create", 1)])
async def test_a_hanging_call_ends_when_its_caller_gives_up(gateway, client, fault, instances):
    setattr(gateway.faults, fault, True)
    start = asyncio.create_task(client.run_process(PROCESS, VARIABLES))
    await until(lambda: gateway.calls)
    start.cancel()
    assert await until(lambda: gateway.calls[0].status) == grpc.StatusCode.CANCELLED
    assert len(gateway.instances) == instances


async def test_a_silent_instance_reaches_the_hook_and_has_no_decision(gateway, client):
    seen = []
    gateway.faults.silent, gateway.on_create = True, seen.append
    await client.run_process(PROCESS, VARIABLES)
    assert [instance.decision for instance in seen] == [None]


async def test_a_restart_keeps_the_port_and_the_records(gateway, client):
    await client.run_process(PROCESS)
    gateway.stop()
    with pytest.raises(errors.ZeebeGatewayUnavailableError):
        await client.topology()
    gateway.start()
    await client.zeebe_adapter._channel.channel_ready()
    await client.run_process(PROCESS)
    assert [instance.key for instance in gateway.instances] == [9007199254741017, 9007199254741018]


async def test_decisions_reach_kafka_and_some_are_rejections():
    noon = datetime(2026, 3, 1, 12, tzinfo=UTC)
    with EmbeddedKafka() as kafka, Gateway(kafka.bootstrap_servers, now=lambda: noon, reject_rate=0.3) as gateway:
        gateway.deploy(BPMN_FILE)
        async with grpc.aio.insecure_channel(gateway.address) as channel:
            await asyncio.gather(*(ZeebeClient(channel).run_process(PROCESS, VARIABLES) for _ in range(100)))
        await until(lambda: gateway.undelivered_decisions == 0)
        sent = [json.loads(record.value()) for record in read_topic(kafka.bootstrap_servers, DECISION_TOPIC)]
    assert len({decision["eventId"] for decision in sent}) == 100
    assert 15 < sum(decision["decision"] == "REJECTED" for decision in sent) < 45
    assert {(d["planId"], d["attemptId"], d["decisionTime"]) for d in sent} == {("p", "a", "2026-03-01T12:00:00Z")}
