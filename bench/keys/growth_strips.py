"""The last 100 of 2,000 strips on a request of 10,000 vertices, against the first 100.

Both go through imaging.apply_routes as tgu_bridge, each round in a fresh copy of the database as it was before them,
on a connection warmed up by strips on another request. Every strip must be recorded as a match.
"""

from functools import partial

from bench import large_area
from bench.areas import Passport
from bench.lab import Lab
from bench.large_area import TIMED_STRIPS
from bench.rounds import Figure, check, interleave


async def measure(lab: Lab) -> Figure:
    strips = large_area.strips(lab)

    async def trial(template: str, timed_strips: list[Passport]) -> float:
        seconds, gained = await large_area.apply_to_copy(lab, template, timed_strips)
        check("rounds that gained nothing", gained <= 0, 0)
        return seconds

    async with (
        large_area.template_after(lab, []) as untouched,
        large_area.template_after(lab, strips[:-TIMED_STRIPS]) as worn,
    ):
        trials = {
            "last": partial(trial, worn, strips[-TIMED_STRIPS:]),
            "first": partial(trial, untouched, strips[:TIMED_STRIPS]),
        }
        return Figure.best(f"{TIMED_STRIPS} strips", await interleave(lab.options.rounds, trials), "last", "first")
