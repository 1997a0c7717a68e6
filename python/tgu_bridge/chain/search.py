"""Improves the chains of the spacecraft that compete for antennas."""

from collections.abc import Sequence
from statistics import fmean

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.branching import best_chains
from tgu_bridge.chain.graph import Bidder
from tgu_bridge.chain.market import Market, Tolls
from tgu_bridge.chain.stretch import Step, Stretch
from tgu_bridge.chain.timeline import Upload

MARKET_WORK = 3 * 10**9
"""How many plans the market may try in all: a few seconds."""
POLISHING_WORK = 10**6
"""How many boundaries one polishing may look at: about two seconds."""
MAX_ATTEMPTS = 6
NEGLIGIBLE = 1e-6

Chains = list[list[Step]]
"""One for each bidder."""


class Search:
    """The stretches have made their claims, and have other contacts to choose from. Those are left unbooked."""

    def __init__(self, stretches: Sequence[tuple[Stretch, float]], antennas: Antennas) -> None:
        """Each stretch comes with its priority, the highest first."""
        self._antennas = antennas
        self._stretches = [stretch for stretch, _ in stretches]
        self._unit = fmean([priority * (stretch.limits.target / 6) ** 2 for stretch, priority in stretches])
        self._bidders = [
            Bidder(stretch, priority / self._unit, stretch.free_offers(antennas)) for stretch, priority in stretches
        ]
        self._ideal = [stretch.choose(offers) for stretch, _, offers in self._bidders]
        """What each would do without the others."""

    def run(self) -> tuple[Chains, float]:
        """The best chains found, and a bound on the sum of priority times score of any."""
        best = self._polished(self._from_stored())
        bound = self._bound([{}] * len(best), 0, keep=False)
        if self._cost(best) - self._cost(self._ideal) > NEGLIGIBLE:
            market = Market(self._bidders, self._antennas, MARKET_WORK)
            least_cost = self._bound(market.tolls, market.worth, keep=True)
            has_stored = any(stretch.stored for stretch in self._stretches)
            bound = max(bound, self._bound(market.tolls, market.worth, keep=False) if has_stored else least_cost)
            for attempt in range(min(max(MARKET_WORK // market.work, 1), MAX_ATTEMPTS)):
                if self._cost(best) - least_cost < NEGLIGIBLE:
                    break
                found = self._polished(self._booked(market.settle(attempt), market.tolls))
                if self._cost(found) < self._cost(best) - NEGLIGIBLE:
                    best = found
            if self._cost(best) - least_cost > NEGLIGIBLE:
                best = best_chains(self._bidders, self._antennas, self._cost(best) - NEGLIGIBLE) or best
        return best, bound * self._unit

    def _from_stored(self) -> Chains:
        """Books one chain after another, each around the stored contacts of those that follow."""
        held = [self._antennas.book_free(stretch.stored_offers()) for stretch in self._stretches]
        chains = []
        for stretch, uploads in zip(self._stretches, held, strict=True):
            self._antennas.release(uploads)
            chains.append(stretch.book_best(self._antennas))
        return chains

    def _booked(self, won: list[list[Upload]], tolls: list[Tolls]) -> Chains:
        """Books the chains on the contacts that each has won. Those that clash choose from the rest, at the tolls."""
        chains = [
            stretch.choose({upload.start: [upload] for upload in uploads})
            for stretch, uploads in zip(self._stretches, won, strict=True)
        ]
        wanted = list(map(Stretch.unclaimed, self._stretches, chains))
        held = list(map(self._antennas.book_free, wanted))
        for index, stretch in enumerate(self._stretches):
            if held[index] != wanted[index]:
                self._antennas.release(held[index])
                chains[index] = stretch.book_best(self._antennas, tolls[index])
        return chains

    def _polished(self, chains: Chains) -> Chains:
        """Rebuilds each of the booked chains around the others until none changes, and releases them."""
        index = unchanged = work = 0
        while unchanged < len(chains) and work < POLISHING_WORK:
            stretch, before = self._stretches[index], chains[index]
            if before != self._ideal[index]:
                self._antennas.release(stretch.unclaimed(before))
                chains[index] = stretch.book_best(self._antennas)
                work += len(stretch.moments) + 100
            unchanged = unchanged + 1 if chains[index] == before else 1
            index = (index + 1) % len(chains)
        for stretch, steps in zip(self._stretches, chains, strict=True):
            self._antennas.release(stretch.unclaimed(steps))
        return chains

    def _cost(self, chains: Chains) -> float:
        return sum(bidder.weight * bidder.stretch.cost(own) for bidder, own in zip(self._bidders, chains, strict=True))

    def _bound(self, tolls: list[Tolls], worth: float, *, keep: bool) -> float:
        """No schedule beats the cheapest chains with their tolls, less what all the antennas are worth.

        With `keep` it bounds the cost, which includes moving stored plans, and otherwise the score.
        """
        total = -worth
        for (stretch, weight, offers), own, ideal in zip(self._bidders, tolls, self._ideal, strict=True):
            steps = stretch.choose(offers, own, keep=keep) if own or stretch.stored else ideal
            paid = sum(own.get(upload, 0) for upload in stretch.unclaimed(steps))
            total += weight * (paid + (stretch.cost(steps) if keep else stretch.score(steps)))
        return total
