"""When 40 spacecraft have 25 small areas within 30° of nadir over three days, against lox-space and brahe.

Ours starts with an empty cache, finds windows down to a second, and adds the best time, the sun and the share in reach.
The peers search in steps of 30 s, and need only find the windows that are at least as long.
"""

from functools import partial
from time import perf_counter

from shapely import Polygon

from bench import windows
from bench.baselines import access
from bench.lab import Lab
from bench.rounds import Figure
from bench.windows import START, STOP
from tgu_orbits.opportunities import Forecaster, Search
from tgu_orbits.sensors import Sensor

AREAS = 25
SIDE_DEGREES = 0.02  # brahe looks only at an area's centre
OFF_NADIR = 30.0
STEP = 30.0


async def measure(lab: Lab) -> Figure:
    fleet, side = windows.fleet(lab), SIDE_DEGREES
    rings = [[(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)] for x, y in windows.places(AREAS)]

    def ours() -> access.Timed:
        began, spacecraft = perf_counter(), windows.read(fleet)
        forecaster = Forecaster(spacecraft, [Sensor(craft.norad_id, "RSA", 10, OFF_NADIR) for craft in spacecraft])
        found = forecaster.find([Search(Polygon(ring), START, STOP) for ring in rings])
        seconds, zero = perf_counter() - began, START.timestamp()
        return seconds, [
            access.Window(each.norad_id - 1, area, each.start - zero, each.end - zero)
            for area, opportunities in enumerate(found)
            for each in opportunities
        ]

    question = (fleet, rings, OFF_NADIR, START, STOP, STEP)
    sides = {
        "ours": ours,
        "theirs lox-space": partial(access.lox_opportunities, *question),
        "theirs brahe": partial(access.brahe_opportunities, *question),
    }
    return await windows.compare(lab, "opportunities", sides, STEP)
