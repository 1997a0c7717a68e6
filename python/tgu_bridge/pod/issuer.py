"""Issues due plans: probe the gateway, claim, call once, report. SQL says whether a start is sent again."""

import asyncio
import time
from collections.abc import Sequence
from contextvars import Context
from typing import Any
from uuid import UUID, uuid4

import psycopg
import structlog

from tgu_bridge.db.connection import Database, Row, as_jsonb, is_refusal
from tgu_bridge.db.locks import BATCH_LOCK_SECONDS, PROBE_LOCK_SECONDS, isolate_locked
from tgu_bridge.metrics import ISSUE_LATENESS, STARTS
from tgu_bridge.pod.wakeups import BUSY_SECONDS, Wakeups
from tgu_bridge.services.zeebe import NOT_SENT, GatewayError, Reply, Zeebe

HEAD_START_SECONDS = 0.005
"""The gateway is probed this long before a plan is due, so that the probe does not make it late."""
PROBE_PAUSE_SECONDS = 1
LONGEST_BUSY_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 60
LOCKED_RETRY_SECONDS = 1

Report = dict[str, Any]
"""A tgu.start_report."""

log = structlog.get_logger()


async def sleep_until(moment: float) -> None:
    """The event loop's timers are good to a millisecond, so the last one is spent yielding to other tasks."""
    while (left := moment - time.monotonic()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(max(left - 0.001, 0))


def identifiers(order: Row, reply: Reply) -> dict[str, Any]:
    return {
        "spacecraft_id": order.spacecraft_id,
        "plan_id": order.plan_id,
        "attempt_id": order.attempt_id,
        "process_instance_key": reply.instance_key and str(reply.instance_key),
    }


class Issuer:
    """A gateway may answer probes and still swallow starts, and each start that it swallows blocks a spacecraft.

    So batches begin at one plan and double while they go well. After an ambiguous start the issuer goes back to
    one, and pauses for longer each time that happens again.
    """

    def __init__(self, database: Database, zeebe: Zeebe, wakeups: Wakeups, pod_id: str) -> None:
        self.database = database
        self.zeebe = zeebe
        self.wakeups = wakeups
        self.pod_id = pod_id
        self.batch_size = 1
        self.busy_seconds = BUSY_SECONDS
        self.pause_seconds = 0.0
        self.waiting_reports: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        while not self.wakeups.stopping.is_set():
            asked_at = time.monotonic()
            [(seconds,)] = await self.database.call_with_retry("tgu.seconds_until_issue")
            if seconds is None or seconds > 2 * HEAD_START_SECONDS:
                await self.wakeups.sleep("ISSUE", seconds and seconds - HEAD_START_SECONDS)
            else:
                await self.issue_due_plans(asked_at + seconds)
        await asyncio.gather(*self.waiting_reports)

    async def issue_due_plans(self, due_at: float) -> None:
        try:
            await self.zeebe.probe()
        except GatewayError as error:
            log.warning("not issuing while the gateway is down", cause=str(error))
            await self.wakeups.pause(PROBE_PAUSE_SECONDS)
            return
        overdue = time.monotonic() > due_at
        await sleep_until(due_at)
        if self.wakeups.stopping.is_set():
            return

        claimed_at = time.monotonic()
        claim = uuid4()
        orders = await self.claim(claim)
        if not orders:
            # A due plan that is not claimed is locked, perhaps until its start.
            await self.wakeups.sleep("ISSUE", self.busy_seconds if overdue else 0)
            self.busy_seconds = min(2 * self.busy_seconds, LONGEST_BUSY_SECONDS)
            return
        self.busy_seconds = BUSY_SECONDS

        outcomes = [result["status"] for result in await self.start(orders, claimed_at, claim)]
        if "AMBIGUOUS" in outcomes:
            self.batch_size = 1
            self.pause_seconds = min(self.pause_seconds * 2 or 1, LONGEST_PAUSE_SECONDS)
            await self.wakeups.pause(self.pause_seconds)
        else:
            self.batch_size = min(len(orders) * 2, self.zeebe.settings.zeebe_concurrency)
            self.pause_seconds = 0

    async def claim(self, claim: UUID) -> list[Row]:
        try:
            return await self.database.call("tgu.claim_due_plans", self.pod_id, self.batch_size, claim)
        except psycopg.OperationalError as error:
            if is_refusal(error):
                raise
        # The claim may have committed although its reply was lost.
        return await self.database.call_with_retry("tgu.recover_claim", claim)

    async def start(self, orders: Sequence[Row], claimed_at: float, claim: UUID | None = None) -> list[dict[str, Any]]:
        """Start each order once and report it. `claimed_at` is the monotonic time from just before the claim."""
        replies = await asyncio.gather(*(self.start_in_time(order, claimed_at) for order in orders))
        answered = list(zip(orders, replies, strict=True))
        reports = [{"attempt_id": order.attempt_id} | reply._asdict() for order, reply in answered]
        outcomes, locked = await self.report(reports, claim, BATCH_LOCK_SECONDS)
        if locked:
            # In a context of its own, so that its calls do not pass for this loop's progress.
            task = asyncio.create_task(self.report_when_free(locked, claim), context=Context())
            self.waiting_reports.add(task)
            task.add_done_callback(self.waiting_reports.discard)

        results = []
        for order, reply in answered:
            result = identifiers(order, reply) | {"status": outcomes.get(order.attempt_id, "STARTING")}
            STARTS.labels(result["status"]).inc()
            if order.late_seconds is not None:
                ISSUE_LATENESS.observe(max(order.late_seconds, 0))
            (log.info if reply.code == "OK" else log.warning)("start", **result, code=reply.code, detail=reply.detail)
            results.append(result)
        return results

    async def report(
        self, reports: Sequence[Report], claim: UUID | None, lock_seconds: float
    ) -> tuple[dict[UUID, str], list[Report]]:
        """Returns the outcome of each attempt, and the reports whose spacecraft another transaction has locked."""
        outcomes: dict[UUID, str] = {}

        async def store(batch: Sequence[Report]) -> None:
            outcomes.update(await self.database.call_with_retry("tgu.report_starts", as_jsonb(batch), claim))

        return outcomes, await isolate_locked(reports, store, lock_seconds)

    async def report_when_free(self, reports: Sequence[Report], claim: UUID | None) -> None:
        log.warning("start reports wait for a lock", attempt_ids=[report["attempt_id"] for report in reports])
        while reports:
            await asyncio.sleep(LOCKED_RETRY_SECONDS)
            _, reports = await self.report(reports, claim, PROBE_LOCK_SECONDS)

    async def start_in_time(self, order: Row, claimed_at: float) -> Reply:
        # Past its lease an operator may have settled this attempt, and the plan may be on its way under another.
        reply = await self.zeebe.start(order, send_by=claimed_at + order.start_within_seconds)
        # If this pod dies before it can report, this line is what settles the attempt.
        if reply.code != NOT_SENT:
            log.info("gateway answered", **identifiers(order, reply), code=reply.code)
        return reply
