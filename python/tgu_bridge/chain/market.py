"""Shares out the antennas by prices (a Lagrangian relaxation).

Each bottleneck has a price, and each spacecraft takes its cheapest chain as if it were alone. Prices rise where that
overbooks a station and fall where antennas are idle. Even at the best prices, spacecraft keep swapping between equally
cheap chains. So each then gets a growing discount on the contacts that it has used lately, until they all settle.

The constants were tuned on real orbits, from fleets with antennas to spare to fleets with a third of what they need.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.bottlenecks import Bottlenecks, Floats
from tgu_bridge.chain.graph import Bidder, Graph
from tgu_bridge.chain.timeline import Upload

PRICING_ROUNDS = 400
SETTLING_ROUNDS = 1200
FIRST_STEP, LAST_STEP = 0.3, 0.01
SETTLING_STEP = 0.045
FIRST_DISCOUNT, LAST_DISCOUNT = 0.08, 12.0
FORCES = (1.0, 0.04, 0.25, 0.04, 0.1, 0.02)
"""How hard each attempt to settle begins. Gentle ones stay nearer the bound, and hard ones fit a crowded fleet."""
MAX_PRICE = 1e8

Tolls = dict[Upload, int]
"""What each contact costs a bidder, in its own units."""


class Market:
    """Prices move by a share of themselves, so that each soon finds its order of magnitude."""

    def __init__(self, bidders: Sequence[Bidder], antennas: Antennas, work: int) -> None:
        """`work` is how many plans one pricing and one settling may try. A large fleet gets fewer, coarser rounds."""
        self._bidders = bidders
        self._contacts = [
            (number, upload)
            for number, bidder in enumerate(bidders)
            for upload in chain.from_iterable(bidder.offers.values())
        ]
        self._bottlenecks = Bottlenecks([upload for _, upload in self._contacts], antennas)
        self._graph = Graph(bidders)
        self.work = (PRICING_ROUNDS + SETTLING_ROUNDS) * self._graph.work
        self._share = min(work / self.work, 1)
        self._prices = self._best_prices()
        self.tolls = self._by_bidder(self._bottlenecks.tolls(self._prices))
        self.worth = self._worth(self._prices)
        """Of all the free antennas, at the prices that give `tolls`."""

    def _best_prices(self) -> Floats:
        """Those with the highest bound on the way up its gradient, which is the overbooking. The steps are Adam's."""
        best = prices = trend = np.zeros(len(self._bottlenecks.free))
        spread, weight, highest = prices, 0.0, -np.inf
        for step in self._rounds(FIRST_STEP, LAST_STEP, PRICING_ROUNDS):
            tolls = self._bottlenecks.tolls(prices)
            cost, contacts = self._graph.cheapest(tolls)
            if (bound := cost - self._worth(prices)) > highest:
                highest, best = bound, prices
            overbooking = self._bottlenecks.overbooking(contacts)
            trend = 0.85 * trend + 0.15 * overbooking
            spread, weight = 0.98 * spread + 0.02 * overbooking**2, 0.98 * weight + 0.02
            usual = 0.2 + 0.1 * tolls[contacts].sum() / max(len(contacts), 1)
            prices = np.clip(prices + step * (prices + usual) * trend / np.sqrt(spread / weight + 0.1), 0, MAX_PRICE)
        return best

    def settle(self, attempt: int) -> list[list[Upload]]:
        """Each bidder's contacts, for chains that fit together or nearly so."""
        prices, trend = self._prices, np.zeros(len(self._prices))
        tolls = self._bottlenecks.tolls(prices)
        # Uneven, or two spacecraft that are alike would give way to each other at the same time, for ever.
        loyalty = (0.3 + tolls / 2) * np.random.default_rng(attempt).uniform(0.2, 1.8, len(tolls))
        habits, fewest, best = np.zeros(len(tolls)), len(prices), []
        haste = min(1 / np.sqrt(self._share), 3)
        force = FORCES[attempt % len(FORCES)] if self._share == 1 else 1
        discounts = self._rounds(force * FIRST_DISCOUNT, LAST_DISCOUNT, SETTLING_ROUNDS)
        steps = self._rounds(force * haste * SETTLING_STEP, haste * SETTLING_STEP, SETTLING_ROUNDS)
        for discount, step in zip(discounts, steps, strict=True):
            _, contacts = self._graph.cheapest(self._bottlenecks.tolls(prices) - discount * habits)
            overbooking = self._bottlenecks.overbooking(contacts)
            if (clashes := int(np.count_nonzero(overbooking > 0))) <= fewest:
                fewest, best = clashes, contacts.tolist()
            if not clashes:
                break
            habits *= 1 - 0.03 * haste
            habits[contacts] += 0.03 * haste * loyalty[contacts]
            trend = 0.55 * trend + 0.45 * overbooking
            prices = np.clip(prices + (prices + 0.5) * np.minimum(step * trend, 0.5), 0, MAX_PRICE)
        won: list[list[Upload]] = [[] for _ in self._bidders]
        for number, upload in (self._contacts[index] for index in sorted(best)):
            won[number].append(upload)
        return won

    def _rounds(self, first: float, last: float, count: int) -> Iterator[float]:
        count = max(int(count * self._share), 1)
        # Rounded, because the last digit of a power differs between processors.
        return (round(first * (last / first) ** (number / count), 6) for number in range(count))

    def _worth(self, prices: Floats) -> float:
        return float((prices * self._bottlenecks.free).sum())

    def _by_bidder(self, tolls: Floats) -> list[Tolls]:
        by_bidder: list[Tolls] = [{} for _ in self._bidders]
        for (number, upload), toll in zip(self._contacts, tolls.tolist(), strict=True):
            by_bidder[number][upload] = int(toll / self._bidders[number].weight)
        return by_bidder
