"""Checks of Camunda: the gRPC gateway, and the REST API if TGU_CAMUNDA_URL names it."""

import asyncio
import re
from uuid import uuid4
from xml.etree import ElementTree

from tgu_bridge.cli.doctor.findings import Finding, attempt
from tgu_bridge.services.camunda import Camunda
from tgu_bridge.services.zeebe import NOT_SENT, GatewayError, Reply, Zeebe
from tgu_bridge.settings import ZeebeSettings, load

OLDEST_SAFE = (8, 6)
OLDEST_PATCHED = (8, 2)
"""From here to OLDEST_SAFE, the patch releases since May 2024 no longer repeat a start on another partition."""


async def check_camunda() -> list[Finding]:
    settings = load(ZeebeSettings)
    advice = "Check TGU_CAMUNDA_URL, and that the login may read process instances. The search needs Camunda 8.8."
    searching = asyncio.create_task(attempt("Camunda", check_search(settings), advice))
    try:
        async with Zeebe(settings) as zeebe:
            topology = await zeebe.probe()
        gateway = judge_version(topology.gatewayVersion, topology.partitionsCount)
    except GatewayError as error:
        rest_answers = any(finding.verdict != "fail" for finding in await searching)
        advice = f"{advise(error.reply, settings, rest_answers)} No plan is issued until it answers."
        gateway = Finding("Zeebe", "fail", str(error), advice)
    return [gateway, *await searching]


def judge_version(version: str, partitions: int) -> Finding:
    finding = f"gateway {version} answers; partitions: {partitions}"
    release = tuple(map(int, re.findall(r"\d+", version)[:2]))
    if release >= OLDEST_SAFE:
        return Finding("Zeebe", "ok", finding)
    advice = (
        "It may repeat a cut start on another partition, and so run a plan twice. Use 8.6 or later, "
        "or a patch of 8.2 to 8.5 from after May 2024, or turn on tgu.settings.start_by_message."
    )
    return Finding("Zeebe", "fail" if release and release < OLDEST_PATCHED else "warn", finding, advice)


def advise(reply: Reply, settings: ZeebeSettings, rest_answers: bool) -> str:
    turn_grpc_on = "turn it on, and give its port (usually 26500) in TGU_ZEEBE_ADDRESS."
    if reply.code == NOT_SENT:
        return "Check TGU_ZEEBE_OAUTH_URL, _CLIENT_ID, _CLIENT_SECRET, _AUDIENCE and _SCOPE."
    if reply.code in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
        return "Check TGU_ZEEBE_USERNAME and _PASSWORD (the Helm chart's default), or the OAuth variables."
    if reply.code == "NO_LEADER":
        return "Look at the brokers."
    if "handshake" in str(reply.detail).lower() and settings.gateway_uses_tls:
        return (
            "If the gateway has no TLS, which is its default, leave TGU_ZEEBE_TLS off and set "
            "TGU_ZEEBE_ALLOW_PLAINTEXT=true to send a login in the clear. Else check TGU_ZEEBE_CA_FILE."
        )
    if rest_answers:
        return f"Camunda answers over REST, so its gRPC API is off or at another address: {turn_grpc_on}"
    return f"Check TGU_ZEEBE_ADDRESS and _TLS. If Camunda is up, its gRPC API may be off: {turn_grpc_on}"


async def check_search(settings: ZeebeSettings) -> list[Finding]:
    if not settings.camunda_url:
        return []
    process = settings.zeebe_process_id
    async with Camunda(settings) as camunda:
        if await camunda.instances_of(uuid4()):
            finding = "its search finds an attempt that never existed, so it ignores the filter on variables"
            return [Finding("Camunda", "fail", finding, "Unset TGU_CAMUNDA_URL, or use Camunda 8.8 or later.")]
        if (definition := await camunda.latest_definition()) is None:
            advice = "Run `tgu bpmn deploy`, or check TGU_ZEEBE_TENANT_ID and what the login may read."
            return [Finding("Camunda", "warn", f"its search shows no process {process}", advice)]
        document = await camunda.bpmn_of(definition)
    deployed = f"its search answers; {process} version {definition.version}"
    if starts_by_message(document, process):
        return [Finding("Camunda", "ok", f"{deployed} can be started by message")]
    advice = "Keep tgu.settings.start_by_message off, or no process starts. `tgu bpmn deploy` adds the event."
    return [Finding("Camunda", "warn", f"{deployed} has no message start event of that name", advice)]


def starts_by_message(document: bytes, process_id: str) -> bool:
    try:
        model = ElementTree.fromstring(document)
    except ElementTree.ParseError:
        return False
    messages = {message.get("id") for message in model.iterfind("{*}message") if message.get("name") == process_id}
    return any(
        event.get("messageRef") in messages
        for process in model.iterfind("{*}process")
        if process.get("id") == process_id
        for event in process.iterfind("{*}startEvent/{*}messageEventDefinition")
    )
