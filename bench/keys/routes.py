"""400 new passports, each 200 by 60 km, against 100,000 open requests 10 to 60 km across: about seven matches each.

Ours: imaging.apply_routes as tgu_bridge, in the consumer's batches and its two lanes. Theirs: baselines/requests.py,
with four partitions worked at once. Neither side reads Kafka. Both get the same passports, and must have covered the
same area within 0.001%, and recorded the same number of matches within 1%: order decides which meet a request first.
"""

import itertools

from bench import areas
from bench.baselines import requests
from bench.lab import Lab
from bench.rounds import Figure, check, interleave, timed
from tgu_sandbox.kafka import PARTITIONS

REQUESTS = 100_000
PASSPORTS = 400


def passports(number: int) -> list[areas.Passport]:
    return [areas.passport(f"{number}/{place}", areas.WORLD, 200, 60) for place in range(PASSPORTS)]


async def measure(lab: Lab) -> Figure:
    wanted = areas.small_areas(lab.size(REQUESTS))
    our_batches, their_batches = map(passports, itertools.count()), map(passports, itertools.count())

    async with lab.product() as db, db.bridge() as bridge, requests.open_requests(lab, wanted) as (peer, pool):
        await areas.create_requests(db, wanted)

        async def ours() -> float:
            await db.settle()
            return await timed(areas.apply_routes(bridge, next(our_batches)))

        async def theirs() -> float:
            await peer.settle()
            return await timed(requests.apply_routes(pool, next(their_batches), PARTITIONS))

        async def compare() -> None:
            check("their covered area", await requests.covered(peer), await areas.covered(db), tolerance=1e-5)
            matches = await db.count("imaging.request_route_match")
            check("their matches", await peer.count("request_route_matches"), matches, tolerance=0.01)

        seconds = await interleave(lab.options.rounds, {"ours": ours, "theirs": theirs}, compare)
        return Figure.best(f"{PASSPORTS} passports", seconds)
