"""`replan` with passes that move by up to five minutes, so that both sides calculate and replace nearly every plan."""

from typing import Any

from bench.keys import replan
from bench.lab import Lab


async def report(lab: Lab) -> list[dict[str, Any]]:
    figure = await replan.measure(lab, drift_seconds=300)
    return [{"ms for": figure.work, "ours": figure.ours * 1000, "theirs": figure.theirs * 1000}]
