"""The SYNC job: reads the fleet from NSI and stores it."""

from collections.abc import Sequence

from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.services.nsi import Nsi
from tgu_bridge.wire.platforms import Platform


def sync_job(nsi: Nsi) -> JobKind:
    async def work(_: Row) -> list[Platform]:
        return nsi.parse(await nsi.fetch())

    async def store(database: Database, results: Sequence[Result]) -> None:
        for claim, platforms in results:
            await database.call_with_retry("tgu.apply_fleet", claim.lease, as_jsonb(platforms))

    return JobKind("SYNC", "tgu.claim_syncs", 1, work, store)
