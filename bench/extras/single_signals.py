"""`signals` with one signal to a transaction: 2,000 over 200 keys. A queue built for batches is at its worst here."""

from typing import Any

from bench.keys.signals import race
from bench.lab import Lab

KEYS = 200


async def report(lab: Lab) -> list[dict[str, Any]]:
    figure = await race(lab, lab.size(KEYS), batch_sizes=[1])
    times = {"ms for": figure.work, "ours": figure.ours * 1000, "theirs": figure.theirs * 1000}
    return [times | {"speed-up": figure.theirs / figure.ours}]
