"""Accepted plans in the past, each with its attempt, its event id and its seven changes of status."""

import asyncio

import asyncpg

from bench.lab import Db
from bench.rounds import check

# Ids are hashes, as scattered as random ones, so that the tables can be loaded side by side.
ENDED = """
select md5('plan' || s || '/' || n)::uuid as plan_id, md5('attempt' || s || '/' || n)::uuid as attempt_id,
  md5('event' || s || '/' || n)::uuid as event_id, s::text as spacecraft_id,
  core.now() - (n + 1) * interval '6 hours' as at
from generate_series(1, $1) s, generate_series(1, $2) n"""
PLANS = """
insert into tgu.planned_plan (plan_id, spacecraft_id, start_time, end_time, kpp_id, end_kpp_id, status, accepted_at,
  contact_start, contact_end)
select plan_id, spacecraft_id, at, at + '6 hours', 'A', 'A', 'ACCEPTED', at, at, at + '10 minutes' from ended"""
ATTEMPTS = """
insert into tgu.plan_issue_attempt (attempt_id, plan_id, spacecraft_id, attempt_no, status, cause, claim, claimed_by,
  report_by, process_instance_key, decision_event_id, started_at, finished_at, created_at, updated_at)
select attempt_id, plan_id, spacecraft_id, 1, 'ACCEPTED', 'DECISION', event_id, 'bench', at, 1, event_id, at, at, at, at
from ended"""
EVENTS = """
insert into tgu.processed_plan_decision_event (event_id, received_at, attempt_id, decision)
select event_id, at, attempt_id, 'ACCEPTED' from ended"""
CHANGES = """
insert into tgu.status_change (plan_id, attempt_no, changed_at, from_status, to_status, cause, actor)
select plan_id, c.attempt_no, at, c.from_status, c.to_status, 'BENCH', 'bench'
from ended, (values
  (null, null, 'PLANNED'), (null, 'PLANNED', 'ISSUING'), (null, 'ISSUING', 'WAITING_DECISION'),
  (null, 'WAITING_DECISION', 'ACCEPTED'), (1, null, 'STARTING'), (1, 'STARTING', 'STARTED'), (1, 'STARTED', 'ACCEPTED')
) c (attempt_no, from_status, to_status)"""
BASES = """
update tgu.spacecraft_planning_state set current_base_plan_id = md5('plan' || spacecraft_id || '/1')::uuid
where current_base_plan_id is null"""


async def load_history(db: Db, spacecraft: int, each: int) -> None:
    async def load(insert: str) -> None:
        # No triggers and no foreign keys: the history is loaded too, and the tables fill at the same time.
        connection = await asyncpg.connect(db.url(), server_settings={"session_replication_role": "replica"})
        await connection.execute(f"with ended as materialized ({ENDED}) {insert}", spacecraft, each)
        await connection.close()

    await asyncio.gather(*map(load, (PLANS, ATTEMPTS, EVENTS, CHANGES)))
    await db.admin.execute(BASES)
    check("ended plans", await db.count("tgu.planned_plan where end_time < core.now()"), spacecraft * each)
