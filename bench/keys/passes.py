"""The passes of 40 spacecraft over 36 stations for three days, from TLE lines, against lox-space and brahe.

Ours starts with an empty cache. Every side searches in steps of a minute, the shortest pass that counts.
In longer steps the peers miss passes, and lox-space gains nothing from its two-level search.
"""

from functools import partial
from time import perf_counter

from bench import windows
from bench.baselines import access
from bench.lab import Lab
from bench.rounds import Figure
from bench.windows import START, STOP
from tgu_orbits.passes import STEP, PassPredictor
from tgu_orbits.stations import Station

STATIONS = 36


async def measure(lab: Lab) -> Figure:
    fleet = windows.fleet(lab)
    stations = [Station(str(index), y, x) for index, (x, y) in enumerate(windows.places(STATIONS))]

    def ours() -> access.Timed:
        began, predictor = perf_counter(), PassPredictor(stations)
        tables = [predictor.table(craft, START, STOP) for craft in windows.read(fleet)]
        seconds, zero = perf_counter() - began, START.timestamp()
        return seconds, [
            access.Window(craft, station, rises - zero, sets - zero)
            for craft, table in enumerate(tables)
            for station, rises, sets in table.tolist()
        ]

    sides = {
        "ours": ours,
        "theirs lox-space": partial(access.lox_passes, fleet, stations, START, STOP, STEP),
        "theirs brahe": partial(access.brahe_passes, fleet, stations, START, STOP, STEP),
    }
    return await windows.compare(lab, "passes", sides, STEP)
