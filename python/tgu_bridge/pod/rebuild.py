"""The REBUILD job: one spacecraft's chain, planned around the contacts that the others hold."""

import asyncio
from collections.abc import Sequence
from typing import Any

from tgu_bridge.chain import Network, Planner
from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.pod.planning_inputs import calculated_chain, read_network, read_spacecraft

CAPACITY = 200
SHARED_BATCH = 50
"""Where antennas are shared. A larger batch reads the contacts less often, but clashes more with other pods."""


class Rebuilder:
    """Takes claims in the order given. The first of a batch brings the network, and each chain is booked in it."""

    def __init__(self) -> None:
        self._planner = Planner(Network())
        self.shares_antennas = False

    def chain(self, claim: Row) -> dict[str, Any]:
        if claim.network is not None:
            network = read_network(claim)
            self._planner, self.shares_antennas = Planner(network), bool(network.stations)
        return calculated_chain(claim, self._planner.chain(read_spacecraft(claim)))


def rebuild_job() -> JobKind:
    rebuilder = Rebuilder()
    turn = asyncio.Lock()

    async def work(claim: Row) -> dict[str, Any]:
        # One calculation per turn of the event loop, so that a batch of them delays no due plan.
        async with turn:
            await asyncio.sleep(0)
            return rebuilder.chain(claim)

    async def store(database: Database, results: Sequence[Result]) -> None:
        await database.call_with_retry("tgu.store_chains", as_jsonb([chain for _, chain in results]))

    def lone_batch() -> int | None:
        """A batch that was claimed before the last one is stored would ask for the same antennas, and be refused."""
        return SHARED_BATCH if rebuilder.shares_antennas else None

    return JobKind("REBUILD", "tgu.claim_rebuilds", CAPACITY, work, store, lone_batch)
