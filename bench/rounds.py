"""Interleaved rounds and their medians."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from statistics import median
from time import perf_counter

from tgu_bridge.errors import UserError

Trial = Callable[[], Awaitable[float | dict[str, float]]]
"""Prepares, works, checks the work, and returns the seconds that the work took: in all, or by step."""
Samples = dict[str, list[float]]

SLOW_ROUNDS = 3
"""The most rounds of a key whose round takes tens of seconds."""


@dataclass(frozen=True)
class Figure:
    work: str
    ours: float
    theirs: float
    seconds: Samples
    is_time: bool = True
    """Otherwise `ours` and `theirs` are scores, where less is better too."""

    @classmethod
    def best(cls, work: str, seconds: Samples, ours: str = "ours", theirs: str = "theirs") -> "Figure":
        """Each side's best median, among the configurations whose names begin with that side's."""

        def side(prefix: str) -> float:
            return min(median(samples) for name, samples in seconds.items() if name.startswith(prefix))

        return cls(work, side(ours), side(theirs), seconds)

    def medians(self) -> dict[str, float]:
        return {name: median(samples) for name, samples in self.seconds.items()}


def check(what: str, found: float, wanted: float, tolerance: float = 0) -> None:
    """A figure for work that was not done is worse than none."""
    if abs(found - wanted) > tolerance * wanted:
        raise UserError(f"{what}: expected {wanted:,}, found {found:,}")


async def timed(work: Awaitable[object]) -> float:
    began = perf_counter()
    await work
    return perf_counter() - began


async def interleave(
    rounds: int,
    trials: Mapping[str, Trial],
    after_round: Callable[[], Awaitable[None]] | None = None,
    warm_up: bool = True,
) -> Samples:
    """The order turns round each time, so that a drift in the machine's speed favours nobody."""
    samples: Samples = defaultdict(list)
    for number in range(0 if warm_up else 1, rounds + 1):
        for name in trials if number % 2 else reversed(list(trials)):
            result = await trials[name]()
            steps = result if isinstance(result, dict) else {"": result}
            for step, seconds in steps.items() if number else ():
                samples[f"{name} {step}".strip()].append(seconds)
        if after_round:
            await after_round()
    return dict(samples)
