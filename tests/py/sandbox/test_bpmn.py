from xml.etree import ElementTree

import pytest

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.bpmn import MODEL, read_processes

DOCUMENT = BPMN_FILE.read_bytes()


def test_the_process_runs_three_tasks_in_order_from_a_plain_start_and_from_a_message_of_its_name():
    tasks = ("calculateSatelliteSurveyMissions", "calculateSatelliteDropMissions", "sendSatellitePlan")
    assert read_processes(DOCUMENT) == {"createSatelliteMission": {None: tasks, "createSatelliteMission": tasks}}


def test_the_process_waits_for_no_message():
    steps = [node for node in ElementTree.fromstring(DOCUMENT).find("{*}process") if node.tag != f"{MODEL}startEvent"]
    tags = {node.tag.removeprefix(MODEL) for step in steps for node in step.iter()}
    assert not tags & {"messageEventDefinition", "receiveTask", "intermediateCatchEvent", "boundaryEvent"}


def test_the_diagram_draws_every_element():
    root = ElementTree.fromstring(DOCUMENT)
    drawn = {node.get("bpmnElement") for node in root.iterfind(".//{*}BPMNPlane/*")}
    assert drawn == {node.get("id") for node in root.iterfind("{*}process/*[@id]")}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'targetRef="planSent"', b'targetRef="calculateSatelliteDropMissions"', "sendSatellitePlan must have one"),
        (b'<zeebe:taskDefinition type="sendSatellitePlan" />', b"", "sendSatellitePlan is not a task with a job"),
        (b'messageRef="startMessage"', b"", "must refer to a message"),
        (b'isExecutable="true"', b"", "no executable process"),
        (b"</bpmn:process>", b"", "not XML"),
    ],
)
def test_a_process_that_cannot_be_walked_is_refused(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        read_processes(DOCUMENT.replace(old, new))
