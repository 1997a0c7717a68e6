from xml.etree import ElementTree

import pytest

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.bpmn import MODEL, read_processes

DOCUMENT = BPMN_FILE.read_bytes()


def test_the_process_runs_three_tasks_in_order():
    assert read_processes(DOCUMENT) == {
        "createSatelliteMission": (
            "calculateSatelliteSurveyMissions",
            "calculateSatelliteDropMissions",
            "sendSatellitePlan",
        )
    }


def test_the_process_waits_for_no_message():
    tags = {node.tag.removeprefix(MODEL) for node in ElementTree.fromstring(DOCUMENT).iter()}
    assert not tags & {"message", "messageEventDefinition", "receiveTask", "intermediateCatchEvent", "boundaryEvent"}


def test_the_diagram_draws_every_element():
    root = ElementTree.fromstring(DOCUMENT)
    drawn = {node.get("bpmnElement") for node in root.iterfind(".//{*}BPMNPlane/*")}
    assert drawn == {node.get("id") for node in root.iterfind("{*}process/*[@id]")}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'targetRef="planSent"', b'targetRef="calculateSatelliteDropMissions"', "sendSatellitePlan must have one"),
        (b'<zeebe:taskDefinition type="sendSatellitePlan" />', b"", "sendSatellitePlan is not a task with a job"),
        (b'isExecutable="true"', b"", "no executable process"),
        (b"</bpmn:process>", b"", "not XML"),
    ],
)
def test_a_process_that_cannot_be_walked_is_refused(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        read_processes(DOCUMENT.replace(old, new))
