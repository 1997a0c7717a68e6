"""The FLEET job: all the chains that share antennas, improved together in a process of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import structlog
from anyio import to_process

from tgu_bridge.chain import plan_fleet
from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.db.session import in_session
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.pod.planning_inputs import as_links, calculated_chain, read_fleet

log = structlog.get_logger()


class Improvement(NamedTuple):
    chains: list[dict[str, Any]]
    """Only those that differ from the stored ones."""
    score: float
    bound: float


def improve(rows: Sequence[Row]) -> Improvement:
    fleet, network = read_fleet(rows)
    schedule = plan_fleet(fleet, network)
    stored = {spacecraft.id: as_links(spacecraft.situation.planned) for spacecraft in fleet}
    chains = [calculated_chain(row, schedule.chains[row.key]) for row in rows]
    changed = [chain for chain in chains if chain["links"] != stored[chain["key"]]]
    return Improvement(changed, schedule.score, schedule.bound)


def _read_and_improve(spacecraft_ids: list[str]) -> Improvement:
    """It reads its own inputs, because even decoding a large fleet's passes would stall the pod's event loop."""
    return improve(in_session(lambda session: session.call("tgu.fleet_inputs", spacecraft_ids)))


def fleet_job() -> JobKind:
    async def work(claim: Row) -> Improvement:
        return await to_process.run_sync(_read_and_improve, claim.spacecraft_ids, cancellable=True)

    async def store(database: Database, results: Sequence[Result]) -> None:
        for claim, (chains, score, bound) in results:
            [(stored,)] = await database.call_with_retry("tgu.store_fleet", claim.lease, as_jsonb(chains))
            # Operators wait for this line, and describing a station runs the job before there are any passes.
            if claim.spacecraft_ids:
                log.info(
                    "planned the fleet",
                    spacecraft=len(claim.spacecraft_ids),
                    score=round(score, 1),
                    bound=round(bound, 1),
                    changed=len(chains),
                    stored=stored,
                )

    return JobKind("FLEET", "tgu.claim_fleet", 1, work, store)
