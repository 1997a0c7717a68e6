"""Two real pods plan and issue a whole catalogue, and then refresh it ten times with orbit updates.

NSI, ballistics and the gateway are the sandbox's, in this process; Kafka is Apache's. The database's clock runs from
the elements' epoch, and steps 50 minutes whenever all is done, until every spacecraft that has a chain has an accepted
plan. Each refresh begins a second before a plan falls due. Lateness runs from a plan's due moment, or from its creation
if that is later, to its claim. Only autovacuum cleans up. The first planning includes predicting every pass.
"""

import asyncio
import re
import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click

from bench.lab import Db, Lab
from bench.rounds import check
from bench.sky import read_sky
from tgu_bridge.errors import UserError
from tgu_bridge.project import BPMN_FILE
from tgu_bridge.settings import KafkaSettings
from tgu_sandbox.ballistics import Ballistics
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.pods import PodProcess

PODS = 2
REFRESHES = 10
MOST_STEPS = 90
PATIENCE_SECONDS = 3600

BUSY = """select exists (select from core.job where status in ('PENDING', 'RUNNING') and last_error is null)
    or exists (select from tgu.plan_issue_attempt where is_open) or coalesce(tgu.seconds_until_issue() <= 0, false)"""
UNACCEPTED = """tgu.spacecraft_planning_state s where s.current_base_plan_id is null
    and exists (select from tgu.planned_plan p where p.spacecraft_id = s.spacecraft_id and p.is_planned)"""
TO_NEXT_DUE = "select sandbox.travel(greatest(min(due_at) - core.now() - '1 second', '0')) from tgu.next_issue"
LATENESS = """select count(*), max(date_part('epoch',
      a.created_at - greatest(p.start_time - s.notification_before_start, p.created_at, $1)))
    from tgu.settings s, tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id) where a.created_at >= $1"""
QUEUE_MEGABYTES = r"""select sum(pg_total_relation_size(oid))::float8 / 1e6 from pg_class
    where relkind = 'r' and (relnamespace = 'pgmq'::regnamespace or oid = 'core.job'::regclass)"""


def megabytes(pod: PodProcess, field: str) -> int:
    status = Path(f"/proc/{pod.process.pid}/status").read_text()
    return round(int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6)


class Run:
    def __init__(self, db: Db) -> None:
        self.db = db
        self.pods: list[PodProcess] = []
        self.rows: list[dict[str, Any]] = []

    async def begin(self) -> None:
        self.since: datetime = await self.db.admin.fetchval("select core.now()")
        self.began = time.monotonic()

    def now(self) -> datetime:
        return self.since + timedelta(seconds=time.monotonic() - self.began)

    async def wait_until_idle(self) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while await self.db.admin.fetchval(BUSY):
                if any(pod.process.poll() is not None for pod in self.pods):
                    raise UserError("a pod stopped")
                await asyncio.sleep(0.25)

    async def end(self, phase: str) -> None:
        await self.wait_until_idle()
        seconds = time.monotonic() - self.began
        issued, lateness = await self.db.admin.fetchrow(LATENESS, self.since)
        row = {
            "phase": phase,
            "seconds": round(seconds, 1),
            "RSS MB": [megabytes(pod, "VmRSS") for pod in self.pods],
            "peak MB": [megabytes(pod, "VmHWM") for pod in self.pods],
            "queue MB": round(await self.db.admin.fetchval(QUEUE_MEGABYTES), 2),
            "issued": issued,
            "worst lateness s": lateness,
            "with an accepted plan": await self.db.count(
                "tgu.spacecraft_planning_state where current_base_plan_id notnull"
            ),
            "failing jobs": await self.db.count("core.job where last_error is not null"),
        }
        click.echo(", ".join(f"{name}: {value}" for name, value in row.items()))
        self.rows.append(row)

    async def refresh(self, phase: str) -> None:
        await self.begin()
        await self.db.admin.execute("select tgu.request_sync()")
        await self.end(phase)

    async def issue_to_all(self) -> None:
        for step in range(1, MOST_STEPS + 1):
            if not await self.db.count(UNACCEPTED):
                return
            await self.db.admin.execute("select sandbox.travel('50 minutes')")
            await self.begin()
            await self.end(f"step {step}")
        check("spacecraft with a chain and no accepted plan", await self.db.count(UNACCEPTED), 0)


async def report(lab: Lab) -> list[dict[str, Any]]:
    sky, bootstrap = read_sky(lab), lab.kafka.bootstrap_servers
    settings = KafkaSettings(kafka_bootstrap_servers=bootstrap)
    lab.kafka.create_topics(topic for name, topic in settings if name.endswith("_topic"))
    click.echo(f"{len(sky.spacecraft):,} spacecraft over {len(sky.stations)} stations, from {sky.epoch}")

    async with lab.product() as db:
        await db.admin.execute("select sandbox.set_clock($1, true)", sky.epoch)
        run = Run(db)
        with ExitStack() as stack:
            ballistics = stack.enter_context(Ballistics(sky.spacecraft, sky.stations))
            gateway = stack.enter_context(Gateway(bootstrap, now=run.now))
            gateway.deploy(BPMN_FILE)
            environment = {
                "TGU_DATABASE_URL": db.url("tgu_bridge"),
                "TGU_NSI_URL": ballistics.nsi_url,
                "TGU_BALLISTICS_URL": ballistics.ballistics_url,
                "TGU_KAFKA_BOOTSTRAP_SERVERS": bootstrap,
                "TGU_ZEEBE_ADDRESS": gateway.address,
            }
            run.pods = [stack.enter_context(PodProcess(environment)) for _ in range(PODS)]
            for pod in run.pods:
                pod.wait_until_ready()

            await run.refresh("first planning")
            check("spacecraft with passes", await db.count("tgu.spacecraft_visibility_snapshot"), len(sky.spacecraft))
            await run.issue_to_all()
            for number in range(1, REFRESHES + 1):
                ballistics.update_orbits(number)
                await db.admin.execute(TO_NEXT_DUE)
                await run.refresh(f"refresh {number}")
            check("doubled starts", len(gateway.duplicate_starts()), 0)
        check("breaches of invariants", await db.count("ops.check_invariants()"), 0)
        return run.rows
