"""The original planning service's steps, on asyncpg with prepared statements. It keeps no history of statuses."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

import asyncpg
from pgqueuer import AsyncpgDriver, Job, Queries

from bench.baselines.greedy import greedy_chain
from bench.baselines.queue import enqueue, open_queue, run_jobs
from bench.lab import Db, Lab
from bench.rounds import check
from tgu_bridge.chain import Rules

SCHEMA = Path(__file__).with_suffix(".sql").read_text()
RULES = Rules()
JOB_BATCH = 100

RECORD_EVENT = "insert into processed_plan_decision_event values ($1) on conflict do nothing returning true"
LOCK_ATTEMPT = "select plan_id from plan_issue_attempt where attempt_id = $1 for update"
LOCK_PLAN = "select start_time, spacecraft_id from planned_plan where plan_id = $1 for update"
LOCK_STATE = "select from spacecraft_planning_state where spacecraft_id = $1 for update"
SETTLE_ATTEMPT = """update plan_issue_attempt
    set status = $2, decision_event_id = $3, finished_at = $4, decision_reason = $5, updated_at = now()
    where attempt_id = $1"""
ACCEPT_PLAN = "update planned_plan set status = 'ACCEPTED', accepted_at = $2, updated_at = now() where plan_id = $1"
REOPEN_PLAN = "update planned_plan set status = 'PLANNED', issue_not_before = $2, updated_at = now() where plan_id = $1"
MOVE_BASE = """update spacecraft_planning_state
    set current_base_plan_id = $2, active_plan_id = null, active_attempt_id = null,
        chain_version = chain_version + 1, updated_at = now()
    where spacecraft_id = $1"""
FREE_STATE = """update spacecraft_planning_state set active_plan_id = null, active_attempt_id = null, updated_at = now()
    where spacecraft_id = $1"""
QUEUE_REBUILD = """insert into plan_recalculation_job values ($1, 'PENDING', 'PLAN_ACCEPTED')
    on conflict (spacecraft_id) do update set status = 'PENDING', reason = excluded.reason, requested_at = now()"""


@asynccontextmanager
async def open_planning(lab: Lab, spacecraft: int) -> AsyncIterator[tuple[Db, asyncpg.Pool]]:
    async with open_queue(lab) as (db, pool):
        await db.admin.execute(SCHEMA)
        await db.admin.execute("insert into spacecraft_planning_state select generate_series(1, $1)", spacecraft)
        yield db, pool


async def save_snapshot(connection: asyncpg.Connection, spacecraft_id: str, body: bytes) -> None:
    async with connection.transaction():
        changed = await connection.fetchval(
            """insert into spacecraft_visibility_snapshot as s values ($1, $2, $3)
               on conflict (spacecraft_id) do update set payload_json = $2, payload_hash = $3, fetched_at = now()
               where s.payload_hash <> $3
               returning true""",
            spacecraft_id,
            body.decode(),
            hashlib.sha256(body).hexdigest(),
        )
        if changed:
            await enqueue(Queries(AsyncpgDriver(connection)), [spacecraft_id], payloads=True)


async def rebuild(connection: asyncpg.Connection, spacecraft_id: str, now: datetime) -> None:
    async with connection.transaction():
        payload, base, version = await connection.fetchrow(
            """update spacecraft_planning_state s set chain_version = s.chain_version + 1, updated_at = now()
               from spacecraft_visibility_snapshot v
               where s.spacecraft_id = $1 and v.spacecraft_id = $1
               returning v.payload_json, s.current_base_plan_id, s.chain_version""",
            spacecraft_id,
        )
        starts = ((datetime.fromisoformat(item["startTime"]), item["stationId"]) for item in json.loads(payload))
        await connection.executemany(
            """insert into planned_plan as p (spacecraft_id, start_time, end_time, kpp_id, base_plan_id, chain_version)
               values ($1, $2, $3, $4, $5, $6)
               on conflict (spacecraft_id, start_time, end_time, kpp_id) do update
               set status = 'PLANNED', chain_version = $6, updated_at = now()
               where p.status in ('PLANNED', 'SUPERSEDED')""",
            [(spacecraft_id, *link, base, version) for link in greedy_chain(starts, now + RULES.lead, RULES)],
        )
        await connection.execute(
            """update planned_plan set status = 'SUPERSEDED', updated_at = now()
               where spacecraft_id = $1 and status = 'PLANNED' and start_time > $2 and chain_version < $3""",
            spacecraft_id,
            now,
            version,
        )


async def replan(pool: asyncpg.Pool, payloads: Mapping[str, bytes], now: datetime, lanes: int) -> None:
    """Snapshots are saved and rebuilt side by side, each on up to `lanes` connections."""
    waiting, turns = iter(payloads.items()), asyncio.Semaphore(lanes)

    async def save() -> None:
        async with pool.acquire() as connection:
            for spacecraft_id, body in waiting:
                await save_snapshot(connection, spacecraft_id, body)

    async def work(job: Job) -> None:
        async with turns, pool.acquire() as connection:
            await rebuild(connection, (job.payload or b"").decode(), now)

    await asyncio.gather(run_jobs(pool, len(payloads), JOB_BATCH, work), *(save() for _ in range(lanes)))


async def apply_decision(connection: asyncpg.Connection, value: bytes, now: datetime) -> None:
    """A statement for each of its steps, in its order."""
    message = json.loads(value)
    event, attempt, plan = message["eventId"], message["attemptId"], message["planId"]
    decided_at, accepted = datetime.fromisoformat(message["decisionTime"]), message["decision"] == "ACCEPTED"
    async with connection.transaction():
        if not await connection.fetchval(RECORD_EVENT, event):
            return
        check("attempts of another plan", str(await connection.fetchval(LOCK_ATTEMPT, attempt)) != plan, 0)
        start, spacecraft_id = await connection.fetchrow(LOCK_PLAN, plan)
        await connection.execute(LOCK_STATE, spacecraft_id)
        await connection.execute(SETTLE_ATTEMPT, attempt, message["decision"], event, decided_at, message["reason"])
        if accepted:
            await connection.execute(ACCEPT_PLAN, plan, decided_at)
            await connection.execute(MOVE_BASE, spacecraft_id, plan)
            await connection.execute(QUEUE_REBUILD, spacecraft_id)
        else:
            check("rejections after the cutoff", now >= start - RULES.lead, 0)
            await connection.execute(REOPEN_PLAN, plan, now)
            await connection.execute(FREE_STATE, spacecraft_id)
