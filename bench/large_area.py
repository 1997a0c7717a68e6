"""One country-sized request with a ragged coast, and the strips that cover most of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import numpy as np
import shapely

from bench import areas
from bench.lab import Lab
from bench.rounds import check, timed

VERTICES = 10_000
STRIPS = 2000
TIMED_STRIPS = 100
INLAND: areas.Box = (-119, 44, -81, 60)
ISLAND = shapely.box(20, 20, 24, 24)
"""A second request, far away, whose strips warm a new connection up."""
WARM_UP = [areas.passport(f"warm-up {number}", ISLAND.bounds, 300, 20) for number in range(20)]


def country() -> shapely.Polygon:
    """About 4 million km², with bays and capes of every size."""
    angles = np.linspace(0, 2 * np.pi, VERTICES, endpoint=False)
    waves = np.unique(np.geomspace(3, VERTICES / 4, 60).astype(int))[:, None]
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, waves.shape)
    radius = 1 + (0.12 * waves**-0.7 * np.sin(waves * angles + phases)).sum(axis=0)
    return shapely.Polygon(np.column_stack([-100 + 20 * radius * np.cos(angles), 52 + 9 * radius * np.sin(angles)]))


def strips(lab: Lab) -> list[areas.Passport]:
    """300 by 15 km, each of which meets the country."""
    outline, number = country(), 0
    found: list[areas.Passport] = []
    shapely.prepare(outline)
    while len(found) < max(lab.size(STRIPS), 2 * TIMED_STRIPS):
        strip = areas.passport(f"strip {(number := number + 1)}", INLAND, 300, 15)
        if outline.intersects(shapely.from_wkt(strip["footprint"])):
            found.append(strip)
    return found


@asynccontextmanager
async def template_after(lab: Lab, earlier: Sequence[areas.Passport]) -> AsyncIterator[str]:
    async with lab.product() as db:
        await areas.create_requests(db, [country(), ISLAND])
        async with db.bridge() as bridge:
            await areas.apply_routes(bridge, earlier)
        await db.admin.close()
        yield db.name


async def apply_to_copy(lab: Lab, template: str, timed_strips: Sequence[areas.Passport]) -> tuple[float, float]:
    """The seconds that the strips took, and the area that they gained."""
    async with lab.database(template) as db, db.bridge() as bridge:
        await db.settle()
        await areas.apply_routes(bridge, WARM_UP)
        area, matches = await areas.covered(db), await db.count("imaging.request_route_match")
        seconds = await timed(areas.apply_routes(bridge, timed_strips))
        check("our new matches", await db.count("imaging.request_route_match") - matches, len(timed_strips))
        return seconds, await areas.covered(db) - area
