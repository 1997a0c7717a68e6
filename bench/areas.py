"""Seeded requests and route passports, and our side of matching them."""

import asyncio
import math
import random
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

import asyncpg
import numpy as np
import shapely

from bench.lab import Db
from bench.rounds import check
from tgu_bridge.db.connection import Database, as_jsonb
from tgu_bridge.pod.batches import in_lanes
from tgu_bridge.pod.topics import INBOUND
from tgu_sandbox.constellation import EPOCH

Passport = dict[str, Any]
Box = tuple[float, float, float, float]

WORLD: Box = (-170, -55, 170, 70)
WINDOW = (EPOCH - timedelta(days=1), EPOCH + timedelta(days=30))
KM_PER_DEGREE = 111.2
ROUTES = next(inbound for inbound in INBOUND if inbound.role == "routes")


def small_areas(count: int) -> list[shapely.Polygon]:
    """Octagons 10 to 60 km across, all over the world."""
    west, south, east, north = WORLD
    x, y, radius = np.random.default_rng(0).uniform((west, south, 0.05), (east, north, 0.27), (count, 3)).T
    return list(shapely.buffer(shapely.points(x, y), radius, quad_segs=2))


def passport(route_id: str, box: Box, length_km: float, width_km: float) -> Passport:
    """A strip somewhere in the box, slanted like a polar orbit's, with a vertex every 10 km."""
    chance, (west, south, east, north) = random.Random(route_id), box
    x, y = chance.uniform(west, east), chance.uniform(south, north)
    heading = math.radians(chance.choice((-1, 1)) * chance.uniform(8, 16))
    outline = shapely.segmentize(shapely.box(-width_km / 2, -length_km / 2, width_km / 2, length_km / 2), 10)
    across, along = shapely.get_coordinates(outline).T / KM_PER_DEGREE
    latitudes = y + along * math.cos(heading) - across * math.sin(heading)
    longitudes = x + (along * math.sin(heading) + across * math.cos(heading)) / np.cos(np.radians(latitudes))
    footprint = shapely.to_wkt(shapely.Polygon(np.column_stack([longitudes, latitudes])), rounding_precision=6)
    times = {"begins_at": EPOCH, "ends_at": EPOCH + timedelta(seconds=30)}
    return {"route_id": route_id, "footprint": footprint, "survey_type": "OPTICS"} | times


def request_id(number: int) -> UUID:
    return UUID(int=random.Random(number).getrandbits(128))


async def create_requests(db: Db, areas: Sequence[shapely.Polygon]) -> None:
    rows = [(request_id(number), area.wkt) for number, area in enumerate(areas)]
    batches = (rows[start : start + 1000] for start in range(0, len(rows), 1000))

    async def create() -> None:
        connection = await asyncpg.connect(db.url("tgu_operator"))
        for batch in batches:
            await connection.execute(
                """select imaging.create_request(area, $3, $4, 'OPTICS', id => id)
                   from unnest($1::uuid[], $2::text[]) r (id, area)""",
                *zip(*batch, strict=True),
                *WINDOW,
            )
        await connection.close()

    await asyncio.gather(create(), create())
    check("our open requests", await db.count("imaging.request where status = 'ACTIVE'"), len(areas))


async def apply_routes(bridge: Database, passports: Sequence[Passport]) -> None:
    """In the consumer's batches, one after another, and in its lanes."""

    async def apply(places: Sequence[int]) -> None:
        refused = await bridge.call(ROUTES.function, as_jsonb([passports[place] for place in places]))
        check("refused passports", len(refused), 0)

    for start in range(0, len(passports), ROUTES.batch_size):
        batch = dict(enumerate(passports[start : start + ROUTES.batch_size], start))
        ids = {place: passport[ROUTES.ordered_by] for place, passport in batch.items()}
        await in_lanes(ids, {place: passport["footprint"] for place, passport in batch.items()}, apply)


async def covered(db: Db) -> float:
    """In square degrees, which is what the baseline counts in."""
    area: float = await db.admin.fetchval(
        """select sum(st_area(a.area) - coalesce(
             (select sum(st_area(p.shape)) from imaging.remaining_piece p where p.request_id = r.request_id), 0))
           from imaging.request r join imaging.request_area a using (request_id)
           where r.match_count > 0"""
    )
    return area
