"""The plain chain rule: from each boundary, step to the pass that starts nearest the target."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise

from tgu_bridge.chain import Rules

Start = tuple[datetime, str]
"""A pass's start and its station."""
Link = tuple[datetime, datetime, str]


def greedy_chain(starts: Iterable[Start], after: datetime, rules: Rules) -> list[Link]:
    ahead = sorted(start for start in starts if start[0] > after)
    times = [time for time, _ in ahead]
    path = [0] if ahead else []
    while path and times[-1] - times[path[-1]] >= rules.target - rules.delta:
        aim = times[path[-1]] + rules.target
        place = bisect_left(times, aim)
        near = [index for index in (place - 1, place) if index < len(times) and times[index] > times[path[-1]]]
        path.append(min((abs(times[index] - aim), index) for index in near)[1])
    return [(times[start], times[end], ahead[start][1]) for start, end in pairwise(path)]
