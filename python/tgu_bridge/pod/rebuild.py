"""The REBUILD job: the database's inputs into the calculation, and its chain back."""

import asyncio
from collections.abc import Sequence
from typing import Any

from tgu_bridge.chain import Boundary, Plan, Rules, Situation, as_passes, calculate_chain
from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result

CAPACITY = 200


def read_inputs(inputs: Row) -> tuple[Situation, Rules]:
    """From a row with the columns of tgu.chain_inputs."""
    planned = list(
        map(Plan, inputs.planned_starts, inputs.planned_ends, inputs.planned_kpp_ids, inputs.planned_end_kpp_ids)
    )
    situation = Situation(
        now=inputs.now,
        passes=as_passes(zip(inputs.pass_kpp_ids, inputs.pass_starts, inputs.pass_ends, strict=True)),
        planned=planned,
        reopened=planned[0] if inputs.first_is_reopened else None,
        committed_end=inputs.committed_end and Boundary(inputs.committed_end, inputs.committed_end_kpp_id),
        spent_starts=inputs.spent_starts,
    )
    return situation, Rules(inputs.target, inputs.delta, inputs.lead, inputs.tolerance)


def calculated_chain(claim: Row) -> dict[str, Any]:
    """A tgu.calculated_chain."""
    links = [
        {"start_time": plan.start, "end_time": plan.end, "kpp_id": plan.kpp_id, "end_kpp_id": plan.end_kpp_id}
        for plan in calculate_chain(*read_inputs(claim))
    ]
    return {"key": claim.key, "lease": claim.lease, "revision": claim.revision, "links": links}


def rebuild_job() -> JobKind:
    turn = asyncio.Lock()

    async def work(claim: Row) -> dict[str, Any]:
        # One calculation per turn of the event loop, so that a batch of them delays no due plan.
        async with turn:
            await asyncio.sleep(0)
            return calculated_chain(claim)

    async def store(database: Database, results: Sequence[Result]) -> None:
        await database.call_with_retry("tgu.store_chains", as_jsonb([chain for _, chain in results]))

    return JobKind("REBUILD", "tgu.claim_rebuilds", CAPACITY, work, store)
