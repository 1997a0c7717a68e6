"""As much of BPMN as the stand-in gateway runs: one path of service tasks from a start to an end."""

from xml.etree import ElementTree

MODEL = "{http://www.omg.org/spec/BPMN/20100524/MODEL}"
ZEEBE = "{http://camunda.org/schema/zeebe/1.0}"


def read_processes(document: bytes) -> dict[str, tuple[str, ...]]:
    """Each executable process's job types, in the order of its sequence flows. Raises ValueError."""
    try:
        processes = ElementTree.fromstring(document).findall(f"{MODEL}process[@isExecutable='true'][@id]")
    except ElementTree.ParseError as error:
        raise ValueError(f"not XML: {error}") from None
    if not processes:
        raise ValueError("no executable process")
    return {process.attrib["id"]: _walk(process) for process in processes}


def _walk(process: ElementTree.Element) -> tuple[str, ...]:
    unvisited = {node.get("id"): node for node in process}
    flows = process.findall(f"{MODEL}sequenceFlow")
    node = process.find(f"{MODEL}startEvent")
    if node is None:
        raise ValueError("no start event")
    job_types: list[str] = []
    while True:
        targets = [flow.get("targetRef") for flow in flows if flow.get("sourceRef") == node.get("id")]
        if len(targets) != 1 or targets[0] not in unvisited:
            raise ValueError(f"{node.get('id')} must have one flow, to an element that comes later")
        node = unvisited.pop(targets[0])
        if node.tag == f"{MODEL}endEvent":
            return tuple(job_types)
        definition = node.find(f"{MODEL}extensionElements/{ZEEBE}taskDefinition[@type]")
        if definition is None:
            raise ValueError(f"{node.get('id')} is not a task with a job type, and the stand-in runs nothing else")
        job_types.append(definition.attrib["type"])
