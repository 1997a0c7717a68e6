"""Shares out the antennas by prices (a Lagrangian relaxation).

Each bottleneck has a price, and each spacecraft takes its cheapest chain as if it were alone. Prices rise where that
overbooks a station and fall where antennas are idle. Even at the best prices, spacecraft keep swapping between equally
cheap chains. So each then gets a growing discount on the contacts that it has used lately, until they all settle.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.bottlenecks import Bottlenecks, Floats, Integers
from tgu_bridge.chain.graph import Bidder, Graph
from tgu_bridge.chain.timeline import Upload

PRICING_ROUNDS = 400
SETTLING_ROUNDS = 1200
FIRST_STEP, LAST_STEP, SETTLING_STEP = 0.12, 0.01, 0.05
"""The share by which a price moves for each antenna that is missing or idle."""
FIRST_DISCOUNT, LAST_DISCOUNT = 0.03, 6.0
MAX_PRICE = 1e9

Tolls = dict[Upload, int]
"""What each contact costs a bidder, in its own units."""


class Market:
    def __init__(self, bidders: Sequence[Bidder], antennas: Antennas, work: int) -> None:
        """`work` is how many plans one pricing and one settling may try. A large fleet gets fewer, coarser rounds."""
        self._bidders = bidders
        self._uploads = [list(chain.from_iterable(bidder.offers.values())) for bidder in bidders]
        self._bottlenecks = Bottlenecks(list(chain.from_iterable(self._uploads)), antennas)
        self._graph = Graph(bidders)
        self.work = (PRICING_ROUNDS + SETTLING_ROUNDS) * self._graph.work
        self._share = min(work / self.work, 1)
        self._prices = np.zeros(len(self._bottlenecks.free))

    def find_prices(self) -> float:
        """Returns about the least cost that a schedule can have, with each stored plan that it keeps as a gain."""
        prices, best = _Prices(self._prices), -np.inf
        for step in self._rounds(FIRST_STEP, LAST_STEP, PRICING_ROUNDS):
            cost, contacts = self._graph.cheapest(self._bottlenecks.tolls(prices.values))
            if (value := cost - self._worth(prices.values)) > best:
                best, self._prices = value, prices.values
            prices.adjust(self._bottlenecks.overbooking(contacts), step)
        return best

    def tolls(self) -> tuple[list[Tolls], float]:
        """Each bidder's tolls at the best prices, and what all the free antennas are worth at them."""
        return self._by_bidder(self._bottlenecks.tolls(self._prices)), self._worth(self._prices)

    def settle(self, seed: int) -> list[Tolls]:
        """Tolls at which the bidders' cheapest chains fit together, or nearly so."""
        prices = _Prices(self._prices)
        habits = np.zeros(len(self._bottlenecks.first))
        # Two spacecraft that were alike would give way to each other at the same time, for ever.
        loyalty = 0.5 + np.random.default_rng(seed).random(len(habits))
        fewest, best = np.inf, habits
        for discount in self._rounds(FIRST_DISCOUNT, LAST_DISCOUNT, SETTLING_ROUNDS):
            tolls = self._bottlenecks.tolls(prices.values) - discount * habits
            _, contacts = self._graph.cheapest(tolls)
            overbooking = self._bottlenecks.overbooking(contacts)
            if (clashes := int(np.count_nonzero(overbooking > 0))) <= fewest:
                fewest, best = clashes, tolls
            if not clashes:
                break
            habits *= 0.9
            habits[contacts] += 0.1 * loyalty[contacts]
            prices.adjust(overbooking, SETTLING_STEP)
        return self._by_bidder(best)

    def _rounds(self, first: float, last: float, count: int) -> Iterator[float]:
        count = max(int(count * self._share), 1)
        # Rounded, because the last digit of a power differs between processors.
        return (round(first * (last / first) ** (number / count), 6) for number in range(count))

    def _worth(self, prices: Floats) -> float:
        return float((prices * self._bottlenecks.free).sum())

    def _by_bidder(self, tolls: Floats) -> list[Tolls]:
        parts = np.split(tolls, np.cumsum([len(uploads) for uploads in self._uploads])[:-1])
        return [
            dict(zip(uploads, map(int, (part / bidder.weight).tolist()), strict=True))
            for bidder, uploads, part in zip(self._bidders, self._uploads, parts, strict=True)
        ]


class _Prices:
    def __init__(self, values: Floats) -> None:
        self.values = values
        self._trend = np.zeros(len(values))

    def adjust(self, overbooking: Integers, step: float) -> None:
        """Moves each price by a share of itself, so that it soon finds its order of magnitude."""
        self._trend = 0.6 * self._trend + 0.4 * np.clip(overbooking, -3, 3)
        self.values = np.clip(self.values + step * (self.values + 0.5) * self._trend, 0, MAX_PRICE)
