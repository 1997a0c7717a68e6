"""The best schedule of a small fleet, exactly: of the contacts that overbook a station together, one must go."""

from collections.abc import Sequence
from functools import cache
from heapq import heappop, heappush

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.graph import Bidder
from tgu_bridge.chain.stretch import Step
from tgu_bridge.chain.timeline import Upload

MAX_BOUNDARIES = 400
MAX_BRANCHES = 5000

Wish = tuple[int, Upload]
"""A bidder's number and a contact of its chain."""


def best_chains(bidders: Sequence[Bidder], antennas: Antennas, to_beat: float) -> list[list[Step]] | None:
    """The chains with the least cost, if that is below `to_beat` and a short search finds them."""
    if sum(len(bidder.offers) for bidder in bidders) > MAX_BOUNDARIES:
        return None

    @cache
    def best_without(number: int, barred: frozenset[Upload]) -> tuple[float, list[Step]]:
        stretch, weight, offers = bidders[number]
        left = {moment: [upload for upload in uploads if upload not in barred] for moment, uploads in offers.items()}
        steps = stretch.choose({moment: uploads for moment, uploads in left.items() if uploads})
        return weight * stretch.cost(steps), steps

    root: tuple[frozenset[Upload], ...] = (frozenset(),) * len(bidders)
    queue, seen = [(0.0, 0, root)], {root}
    while queue and len(seen) < MAX_BRANCHES:
        _, _, barred = heappop(queue)
        chains = [best_without(number, own)[1] for number, own in enumerate(barred)]
        wishes = [
            (number, up) for number, steps in enumerate(chains) for up in bidders[number].stretch.unclaimed(steps)
        ]
        if not (clash := _clash(wishes, antennas)):
            return chains
        for number, upload in clash:
            branch = (*barred[:number], barred[number] | {upload}, *barred[number + 1 :])
            if branch not in seen:
                seen.add(branch)
                if (cost := sum(best_without(*own)[0] for own in enumerate(branch))) < to_beat:
                    heappush(queue, (cost, len(seen), branch))
    return None


def _clash(wishes: list[Wish], antennas: Antennas) -> list[Wish]:
    """Some that do not fit together, and would without any one of them. Empty if all fit."""
    refused = antennas.first_refused([upload for _, upload in wishes])
    if refused is None:
        return []
    turnaround = antennas.occupancy[refused.station].turnaround
    clash = [
        (number, upload)
        for number, upload in wishes
        if upload.station == refused.station and refused.start - turnaround < upload.end
        if upload.start < refused.end + turnaround
    ]
    for wish in list(clash):
        others = [other for other in clash if other != wish]
        if antennas.first_refused([upload for _, upload in others]):
            clash = others
    return clash
