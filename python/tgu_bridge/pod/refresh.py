"""The REFRESH job: reads a spacecraft's passes from ballistics and stores them."""

from collections.abc import Sequence

from tgu_bridge.chain import Passes
from tgu_bridge.db.arrays import Packed, packed, row_array, text_array, time_array
from tgu_bridge.db.connection import Database, Row
from tgu_bridge.db.locks import halves
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.services.ballistics import Ballistics

JOBS_PER_CONNECTION = 4
"""Claimed ahead, so that a connection does not idle while results are stored."""
MAX_CALL_BYTES = 8 * 2**20
"""Of the replies stored in one call, which the pod and the database each copy several times."""


def fetched_passes(claim: Row, body: bytes, passes: Passes) -> list[Packed]:
    """The fields of a tgu.fetched_passes."""
    return [
        packed("text", claim.key.encode()),
        packed("uuid", claim.lease.bytes),
        packed("bigint", claim.norad_id.to_bytes(8, signed=True)),
        packed("text", body),
        text_array(passes.stations),
        time_array(passes.starts),
        time_array(passes.ends),
    ]


def refresh_job(ballistics: Ballistics) -> JobKind:
    async def work(claim: Row) -> list[Packed]:
        body = await ballistics.fetch(claim.norad_id, claim.time_start, claim.time_stop)
        return fetched_passes(claim, body, ballistics.parse(body))

    async def store(database: Database, results: Sequence[Result]) -> None:
        replies = [reply for _, reply in results]
        if len(replies) > 1 and sum(len(field.data) for reply in replies for field in reply) > MAX_CALL_BYTES:
            for half in halves(results):
                await store(database, half)
        else:
            await database.call_with_retry("tgu.store_passes", row_array(replies))

    capacity = ballistics.settings.ballistics_concurrency * JOBS_PER_CONNECTION
    return JobKind("REFRESH", "tgu.claim_refreshes", capacity, work, store)
