"""A fleet with real SGP4 passes, and the pod's refresh and rebuild workers with the HTTP fetch taken out."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache

import numpy as np
from pydantic_core import to_json

from bench.lab import Db
from bench.rounds import check
from bench.workers import work_off
from tgu_bridge.db.connection import Database, as_jsonb
from tgu_bridge.pod.rebuild import rebuild_job
from tgu_bridge.pod.refresh import refresh_job
from tgu_bridge.services.ballistics import Ballistics
from tgu_bridge.settings import BallisticsSettings
from tgu_orbits.passes import PassPredictor
from tgu_orbits.spacecraft import Integers
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation
from tgu_sandbox.orbit_updates import shift_passes

LOOKAHEAD = timedelta(days=3)
MOST_ORBITS = 1000
DRIFT_SECONDS = 5


@cache
def pass_tables(orbits: int) -> list[Integers]:
    predictor = PassPredictor(STATIONS)
    return [predictor.table(craft, EPOCH, EPOCH + LOOKAHEAD) for craft in constellation(orbits)]


def payload(table: Integers, station_ids: list[str]) -> bytes:
    times = np.datetime_as_string(table[:, 1:].astype("datetime64[s]"), timezone="UTC").tolist()
    return to_json(
        [
            {"stationId": station_ids[station], "startTime": start, "endTime": end}
            for station, (start, end) in zip(table[:, 0].tolist(), times, strict=True)
        ]
    )


def payloads(spacecraft: int, update: int, orbits: int = MOST_ORBITS, drift: int = DRIFT_SECONDS) -> dict[str, bytes]:
    """Three days over five stations. Each update moves each pass anew. A large fleet shares orbits."""
    tables, ids = pass_tables(min(spacecraft, orbits)), [station.id for station in STATIONS]
    return {
        str(number): payload(shift_passes(tables[number % len(tables)], number, update, drift), ids)
        for number in range(1, spacecraft + 1)
    }


class InHand(Ballistics):
    def __init__(self, bodies: Mapping[str, bytes]) -> None:
        super().__init__(BallisticsSettings(ballistics_url="http://127.0.0.1/never-called"))
        self.bodies = bodies

    async def fetch(self, norad_id: int, start: datetime, stop: datetime) -> bytes:
        return self.bodies[str(norad_id)]


async def replan(db: Db, bridge: Database, bodies: Mapping[str, bytes]) -> float:
    """The seconds from signalling every spacecraft until every chain is stored."""
    since = await db.admin.fetchval("select core.now()")
    kinds = [refresh_job(InHand(bodies)), rebuild_job()]
    seconds = await work_off(db, bridge, kinds, lambda: bridge.call("bench.signal", as_jsonb(list(bodies))))
    stored = "select count(*) from tgu.spacecraft_visibility_snapshot where updated_at > $1"
    check("our new snapshots", await db.admin.fetchval(stored, since), len(bodies))
    planned = "(select distinct spacecraft_id from tgu.planned_plan where is_planned) p"
    check("our spacecraft with a chain", await db.count(planned), len(bodies))
    return seconds
