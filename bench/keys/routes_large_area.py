"""The last 100 of 2,000 strips on a request of 10,000 vertices. The sides are those of `routes`.

Each round starts from the state after 1,900 strips. Ours got there by applying them. Theirs subtracts their union,
which leaves the same geometry, and works one partition, since every strip waits for the same row. Both must gain the
same area, within 0.001%.
"""

import shapely

from bench import large_area
from bench.baselines import requests
from bench.lab import Lab
from bench.large_area import TIMED_STRIPS
from bench.rounds import SLOW_ROUNDS, Figure, check, interleave, timed


async def measure(lab: Lab) -> Figure:
    strips, country = large_area.strips(lab), large_area.country()
    earlier, last = strips[:-TIMED_STRIPS], strips[-TIMED_STRIPS:]
    remaining = country.difference(shapely.union_all(shapely.from_wkt([strip["footprint"] for strip in earlier])))
    gained = {}

    async with (
        large_area.template_after(lab, earlier) as template,
        requests.open_requests(lab, [country]) as (peer, pool),
    ):

        async def ours() -> float:
            seconds, gained["ours"] = await large_area.apply_to_copy(lab, template, last)
            return seconds

        async def theirs() -> float:
            await requests.apply_routes(pool, earlier[:3], lanes=1)  # its warm-up, undone below
            await peer.admin.execute("truncate request_route_matches")
            reset = "update requests set remaining_geometry = $1, remaining_area = $2"
            await peer.admin.execute(reset, remaining.wkb, remaining.area)
            await peer.settle()
            before = await requests.covered(peer)
            seconds = await timed(requests.apply_routes(pool, last, lanes=1))
            check("their matches", await peer.count("request_route_matches"), TIMED_STRIPS)
            gained["theirs"] = await requests.covered(peer) - before
            return seconds

        async def compare() -> None:
            check("their gained area", gained["theirs"], gained["ours"], tolerance=1e-5)

        rounds = min(lab.options.rounds, SLOW_ROUNDS)
        seconds = await interleave(rounds, {"ours": ours, "theirs": theirs}, compare, warm_up=False)
        return Figure.best(f"{TIMED_STRIPS} strips", seconds)
