"""Picks the best chain through the candidates, exactly and in linear time.

The rule's first three criteria fold into one integer cost per plan, each weighted above all that the later ones can
add up to. That cost is convex in the plan's length. So of two possible ends, the earlier is the better one for every
start up to some moment and for none after it, and that moment has a closed form. Walking backwards through the
starts, a queue holds the ends that can still be best (the "convex hull trick"). The few stored plans, whose bonus is
not convex, are tried one by one.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from math import gcd, isqrt
from typing import NamedTuple

from tgu_bridge.chain.moments import SECOND


class Terms(NamedTuple):
    """What sharing antennas, or a hole, adds to the choice. Tolls count with the squares outside the band."""

    stop: int
    """The chain ends at its first boundary from this index on."""
    tolls: Sequence[int] = ()
    """The cost of starting a plan at each moment."""
    late_after: int | None = None
    """If given, the chain may start anywhere, at the cost of the square of the time since this moment."""


def first_stop(moments: Sequence[int], target: int, delta: int) -> int:
    """The index of the first moment that is too near the last one for a plan to follow."""
    return min(bisect_right(moments, moments[-1] - (target - delta)), len(moments) - 1) if moments else 0


def best_path(
    moments: list[int], target: int, delta: int, stored: Mapping[tuple[int, int], int], terms: Terms
) -> list[int]:
    """The boundaries of the best chain through the sorted `moments`. `stored` has what keeping each plan is worth."""
    if not moments:
        return []
    # Passes usually come in whole seconds, and small integers are faster.
    origin = moments[0] if terms.late_after is None else terms.late_after
    unit = gcd(target, delta, SECOND, *[moment - origin for moment in moments])
    times = [(moment - origin) // unit for moment in moments]
    target, delta = target // unit, delta // unit

    bonus = times[-1] ** 2 + len(times) * target**2 + 1  # above any chain's sum of squares off target
    weight = bonus * (len(stored) + 1)
    stored_ends: dict[int, list[tuple[int, int]]] = {}
    for (start, end), worth in stored.items():
        kept = bisect_left(moments, end), bonus + worth // unit**2 * weight
        stored_ends.setdefault(bisect_left(moments, start), []).append(kept)
    totals = [toll // unit**2 * weight for toll in terms.tolls] + [0] * (len(times) - len(terms.tolls))
    following = _best_ends(times, terms.stop, target, delta, weight, stored_ends, totals)

    path = [0]
    if terms.late_after is not None:
        path = [min(range(terms.stop + 1), key=lambda index: totals[index] + weight * times[index] ** 2)]
    while path[-1] < terms.stop:
        path.append(following[path[-1]])
    return [moments[index] for index in path]


def _best_ends(
    times: list[int],
    stop: int,
    target: int,
    delta: int,
    outside_weight: int,
    stored_ends: dict[int, list[tuple[int, int]]],
    totals: list[int],
) -> list[int]:
    """For each start before `stop`, the end of the first plan of the best chain from there.

    The cost of that chain is added to `totals`.
    """
    least_off = _crossover(delta, outside_weight)
    following = [0] * stop

    def total(start: int, end: int) -> int:
        off = abs(times[end] - times[start] - target)
        return totals[end] + off * off + (outside_weight * (off - delta) ** 2 if off > delta else 0)

    # Latest end first. Each is at least as good as the one before it for all starts up to its `until`.
    ends: deque[tuple[int, int]] = deque()
    for index in range(len(times) - 1, -1, -1):
        time = times[index]
        if index < stop:
            while len(ends) > 1 and time <= ends[1][1]:
                ends.popleft()
            end = ends[0][0]
            best = total(index, end)
            for kept, bonus in stored_ends.get(index, ()):
                best, end = min((best, end), (total(index, kept) - bonus, kept))
            totals[index] += best
            following[index] = end
        until = time
        while ends:
            later, later_until = ends[-1]
            until = time - target - least_off(times[later] - time, totals[index] - totals[later])
            if until < later_until:
                break
            ends.pop()
        ends.append((index, until))
    return following


def _crossover(delta: int, weight: int) -> Callable[[int, int], int]:
    """Inverts the growth of cost(off) = off² + weight · max(|off| - delta, 0)², which is piecewise quadratic."""
    band = 2 * delta

    def least_off(step: int, rise: int) -> int:
        """The least `off` with cost(off + step) - cost(off) >= rise. `-(-a // b)` divides rounding up."""
        if rise <= 0:  # the cost is symmetric
            return 1 - step - least_off(step, 1 - rise)
        square = step * step
        off = -((square - rise) // (2 * step))
        if off + step <= delta:  # both ends inside the band
            return off
        if rise > step * band + square * (weight + 1):  # both above it
            return -((square * (weight + 1) - weight * band * step - rise) // (2 * step * (weight + 1)))
        if step > band and rise <= (slope := step + weight * (step - band)) * (step - band):  # one on each side
            return -((step * slope - rise) // (2 * slope))
        root = isqrt(weight * (rise - step * band + square) + square - 1) + 1  # one inside and one above
        return delta - step - (step - root) // weight

    return least_off
