"""As much of BPMN as the stand-in gateway runs: from each start event, one path of service tasks to an end."""

from xml.etree import ElementTree

MODEL = "{http://www.omg.org/spec/BPMN/20100524/MODEL}"
ZEEBE = "{http://camunda.org/schema/zeebe/1.0}"

Paths = dict[str | None, tuple[str, ...]]
"""The job types that follow each start event, by the name of its message. None is the plain start event."""


def read_processes(document: bytes) -> dict[str, Paths]:
    """The paths of each executable process. Raises ValueError."""
    try:
        model = ElementTree.fromstring(document)
    except ElementTree.ParseError as error:
        raise ValueError(f"not XML: {error}") from None
    processes = model.findall(f"{MODEL}process[@isExecutable='true'][@id]")
    if not processes:
        raise ValueError("no executable process")
    messages = {message.get("id"): message.get("name") for message in model.findall(f"{MODEL}message")}
    return {process.attrib["id"]: _paths(process, messages) for process in processes}


def _paths(process: ElementTree.Element, messages: dict[str | None, str | None]) -> Paths:
    paths: Paths = {}
    for start in process.findall(f"{MODEL}startEvent"):
        name = None
        event = start.find(f"{MODEL}messageEventDefinition")
        if event is not None and not (name := messages.get(event.get("messageRef"))):
            raise ValueError(f"{start.get('id')} must refer to a message that has a name")
        paths[name] = _walk(process, start)
    if not paths:
        raise ValueError("no start event")
    return paths


def _walk(process: ElementTree.Element, node: ElementTree.Element) -> tuple[str, ...]:
    unvisited = {node.get("id"): node for node in process}
    flows = process.findall(f"{MODEL}sequenceFlow")
    job_types: list[str] = []
    while True:
        targets = [flow.get("targetRef") for flow in flows if flow.get("sourceRef") == node.get("id")]
        if len(targets) != 1 or targets[0] not in unvisited:
            raise ValueError(f"{node.get('id')} must have one flow, to an element that comes later")
        node = unvisited.pop(targets[0])
        if node.tag == f"{MODEL}endEvent":
            return tuple(job_types)
        if node.tag == f"{MODEL}exclusiveGateway":
            continue
        definition = node.find(f"{MODEL}extensionElements/{ZEEBE}taskDefinition[@type]")
        if definition is None:
            raise ValueError(f"{node.get('id')} is not a task with a job type, and the stand-in runs nothing else")
        job_types.append(definition.attrib["type"])
