"""Improves the chains of the spacecraft that compete for antennas."""

from collections.abc import Sequence
from statistics import fmean

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.graph import Bidder
from tgu_bridge.chain.market import Market, Tolls
from tgu_bridge.chain.stretch import Step, Stretch

WORK = 2 * 10**9
"""How many plans the market may try in all: a few seconds."""
MAX_ATTEMPTS = 6
MAX_POLISHING_ROUNDS = 8
NEGLIGIBLE = 1e-6

Chains = list[list[Step]]
"""One for each bidder."""


class Search:
    """Each stretch has made its claims. Between the steps of the search, nothing else of theirs is booked."""

    def __init__(self, stretches: Sequence[tuple[Stretch, float]], antennas: Antennas) -> None:
        """Each stretch comes with its priority, the highest first."""
        self._antennas = antennas
        self._stretches = [stretch for stretch, _ in stretches]
        self._unit = fmean([priority * (s.limits.target / 6) ** 2 for s, priority in stretches] or [1])
        self._bidders = [
            Bidder(stretch, priority / self._unit, stretch.free_offers(antennas)) for stretch, priority in stretches
        ]
        self._ideal = [stretch.choose(offers) for stretch, _, offers in self._bidders]
        """What each would do without the others."""

    def run(self) -> tuple[Chains, float]:
        """The best chains found, and by how much at most their score is above the least possible."""
        best = self._polished(self._from_stored())
        bound = self._bound([{}] * len(best), 0)
        if self._cost(best) - self._cost(self._ideal) > NEGLIGIBLE:
            competing = [index for index, bidder in enumerate(self._bidders) if bidder.offers]
            market = Market([self._bidders[index] for index in competing], self._antennas, WORK)

            def spread(tolls: list[Tolls]) -> list[Tolls]:
                by_index = dict(zip(competing, tolls, strict=True))
                return [by_index.get(index, {}) for index in range(len(self._bidders))]

            market.find_prices()
            tolls, worth = market.tolls()
            bound = max(bound, self._bound(spread(tolls), worth))
            for seed in range(min(max(WORK // market.work, 1), MAX_ATTEMPTS)):
                found = self._polished(self._booked_at(spread(market.settle(seed))))
                if self._cost(found) < self._cost(best) - NEGLIGIBLE:
                    best = found
        score = sum(
            weight * stretch.score(steps) for (stretch, weight, _), steps in zip(self._bidders, best, strict=True)
        )
        return best, max(score - bound, 0) * self._unit

    def _from_stored(self) -> Chains:
        """One after another, each around the stored contacts of those that follow."""
        held = [
            [upload for upload in stretch.stored_offers() if self._antennas.try_book([upload]) is None]
            for stretch in self._stretches
        ]
        chains = []
        for stretch, uploads in zip(self._stretches, held, strict=True):
            self._antennas.release(uploads)
            chains.append(stretch.book_best(self._antennas))
        return chains

    def _booked_at(self, tolls: list[Tolls]) -> Chains:
        """Books the cheapest chains at these tolls. Those that clash then take the cheapest of what is left."""
        chains = [stretch.choose(offers, own) for (stretch, _, offers), own in zip(self._bidders, tolls, strict=True)]
        held = [
            [upload for upload in stretch.unclaimed(steps) if self._antennas.try_book([upload]) is None]
            for stretch, steps in zip(self._stretches, chains, strict=True)
        ]
        for index, stretch in enumerate(self._stretches):
            if held[index] != stretch.unclaimed(chains[index]):
                self._antennas.release(held[index])
                chains[index] = stretch.book_best(self._antennas)
        return chains

    def _polished(self, chains: Chains) -> Chains:
        """Rebuilds each of the booked chains around the others until none changes, and releases them."""
        unchanged = 0
        for turn in range(MAX_POLISHING_ROUNDS * len(chains)):
            index = turn % len(chains)
            stretch, before = self._stretches[index], chains[index]
            if before != self._ideal[index]:
                self._antennas.release(stretch.unclaimed(before))
                chains[index] = stretch.book_best(self._antennas)
            unchanged = unchanged + 1 if chains[index] == before else 1
            if unchanged >= len(chains):
                break
        for stretch, steps in zip(self._stretches, chains, strict=True):
            self._antennas.release(stretch.unclaimed(steps))
        return chains

    def _cost(self, chains: Chains) -> float:
        return sum(
            weight * stretch.cost(steps) for (stretch, weight, _), steps in zip(self._bidders, chains, strict=True)
        )

    def _bound(self, tolls: list[Tolls], worth: float) -> float:
        """No schedule scores less than the cheapest chains cost with any tolls, less what all antennas are worth."""
        total = -worth
        for (stretch, weight, offers), own, ideal in zip(self._bidders, tolls, self._ideal, strict=True):
            steps = stretch.choose(offers, own, keep=False) if own or stretch.stored else ideal
            total += weight * (stretch.score(steps) + sum(own.get(upload, 0) for upload in stretch.unclaimed(steps)))
        return total
