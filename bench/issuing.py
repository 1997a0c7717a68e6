"""Issues plans and decides on them through the pod's SQL calls, with no gateway or broker between."""

import json
import random
from collections.abc import Sequence
from datetime import UTC, datetime

from bench.rounds import check
from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.batches import apply_messages
from tgu_bridge.pod.topics import INBOUND
from tgu_bridge.settings import ZeebeSettings
from tgu_sandbox.decisions import decide

CLAIM_SIZE = ZeebeSettings.model_fields["zeebe_concurrency"].default
DECISIONS = next(inbound for inbound in INBOUND if inbound.role == "decisions")


async def issue_due_plans(bridge: Database, claim_size: int = CLAIM_SIZE) -> list[Row]:
    """The issuer's calls: ask what is due, claim, report success."""
    issued: list[Row] = []
    while (seconds := await bridge.value("tgu.seconds_until_issue")) is not None and seconds <= 0:
        orders = await bridge.call("tgu.claim_due_plans", "bench", claim_size)
        reports = [{"attempt_id": order.attempt_id, "code": "OK", "instance_key": 1} for order in orders]
        await bridge.call("tgu.report_starts", as_jsonb(reports))
        issued += orders
    return issued


def decisions_on(orders: Sequence[Row], now: datetime, reject_rate: float = 0) -> list[bytes]:
    chance = random.Random(0)
    variables = (
        {"spacecraftId": order.spacecraft_id, "satellitePlanId": str(order.plan_id)}
        | {"satellitePlanAttemptId": str(order.attempt_id)}
        for order in orders
    )
    return [json.dumps(decide(each, now, reject_rate, chance)).encode() for each in variables]


async def apply_decisions(bridge: Database, values: Sequence[bytes]) -> None:
    for start in range(0, len(values), DECISIONS.batch_size):
        verdicts = await apply_messages(bridge, DECISIONS, values[start : start + DECISIONS.batch_size], UTC)
        check("applied decisions", sum(verdict.outcome == "APPLIED" for verdict in verdicts), len(verdicts))
