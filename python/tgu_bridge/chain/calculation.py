"""One spacecraft's chain, around the contacts that others hold."""

from tgu_bridge.chain.antennas import Antennas, to_upload, upload_of
from tgu_bridge.chain.model import NO_LIMITS, Network, Plan, Rules, Situation, Spacecraft, contacts_of
from tgu_bridge.chain.stretch import Step, Stretch, stretches_of
from tgu_bridge.chain.timeline import Timeline, Upload


def calculate_chain(situation: Situation, rules: Rules, network: Network = NO_LIMITS) -> list[Plan]:
    """The spacecraft's future plans, in order. Calculating again with them as `planned` gives the same plans."""
    return Calculation(situation, rules, Antennas(network)).plans()


class Planner:
    """Rebuilds chains one at a time. Each new chain takes the stored one's place among the network's contacts."""

    def __init__(self, network: Network) -> None:
        self._antennas = Antennas(network)
        self._held = set(network.contacts)

    def chain(self, spacecraft: Spacecraft) -> list[Plan]:
        name, situation, rules = spacecraft
        stored = self._held.intersection(contacts_of({name: situation.planned}))
        # The timeline may refuse the passes, and then the stored contacts must stay booked.
        timeline = Timeline(situation.passes, rules, self._antennas.stations)
        self._antennas.release(map(to_upload, stored))
        plans = Calculation(situation, rules, self._antennas, timeline).plans()
        self._held.difference_update(stored)
        self._held.update(contacts_of({name: plans}))
        return plans


def stored_uploads(situation: Situation) -> list[Upload]:
    return list(filter(None, map(upload_of, situation.planned)))


class Calculation:
    """A chain, booked on the antennas, with the steps that led to it."""

    def __init__(
        self, situation: Situation, rules: Rules, antennas: Antennas, timeline: Timeline | None = None
    ) -> None:
        self.timeline = timeline or Timeline(situation.passes, rules, antennas.stations)
        self.parts = [settle(stretch, antennas) for stretch in stretches_of(situation, rules, self.timeline)]

    def plans(self) -> list[Plan]:
        return [step.plan() for _, steps in self.parts for step in steps]


def settle(stretch: Stretch, antennas: Antennas) -> tuple[Stretch, list[Step]]:
    """Books the best plans.

    A stored boundary that they drop stops standing in for its pass, which can make another chain the best. Settle that
    now rather than supersede plans at the next rebuild. Each round has fewer stand-ins.
    """
    while True:
        stretch.claim(antennas)
        steps = stretch.book_best(antennas)
        if not stretch.stored or [step.link for step in steps] == stretch.stored:
            return stretch, steps
        following = stretch.with_stored(steps)
        if following.candidates.stations == stretch.candidates.stations:
            return stretch, steps
        antennas.release(step.upload for step in steps)
        stretch = following
