"""Plans a fleet that shares its antennas."""

from collections.abc import Sequence

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.calculation import settle
from tgu_bridge.chain.model import Network, Plan, Schedule, Spacecraft
from tgu_bridge.chain.moments import HOUR
from tgu_bridge.chain.search import Search
from tgu_bridge.chain.stretch import Step, Stretch, stretches_of
from tgu_bridge.chain.timeline import Timeline


def plan_fleet(fleet: Sequence[Spacecraft], network: Network) -> Schedule:
    """A chain for each spacecraft, around the network's contacts and each other's.

    The work is bounded by a count and not by the clock, so the same input gives the same schedule, in any order.
    """
    antennas = Antennas(network)
    owners: dict[Stretch, Spacecraft] = {}
    chosen: dict[Stretch, list[Step]] = {}
    for spacecraft in sorted(fleet, key=lambda spacecraft: (-spacecraft.rules.priority, spacecraft.id)):
        timeline = Timeline(spacecraft.situation.passes, spacecraft.rules, network.stations)
        for stretch in stretches_of(spacecraft.situation, spacecraft.rules, timeline):
            if not timeline.shares_antennas:
                stretch, steps = settle(stretch, antennas)
                chosen[stretch] = steps
            owners[stretch] = spacecraft

    # A contact that avoids a gap is never traded for a better score, nor taken from the plan that has it.
    sharing = [stretch for stretch in owners if stretch not in chosen]
    for stretch in sorted(sharing, key=lambda stretch: not stretch.holds_first_contact()):
        stretch.claim(antennas)
    chosen |= {stretch: stretch.choose({}) for stretch in sharing if not stretch.has_choice(antennas)}

    def score() -> float:
        return sum(owners[stretch].rules.priority * stretch.score(steps) for stretch, steps in chosen.items())

    bound = score()
    if competing := [stretch for stretch in sharing if stretch not in chosen]:
        found, least = Search([(stretch, owners[stretch].rules.priority) for stretch in competing], antennas).run()
        chosen.update(zip(competing, found, strict=True))
        bound += least

    chains: dict[str, list[Plan]] = {spacecraft.id: [] for spacecraft in fleet}
    for stretch, spacecraft in owners.items():
        chains[spacecraft.id] += [step.plan() for step in chosen[stretch]]
    return Schedule(chains, score() / HOUR**2, min(bound, score()) / HOUR**2)
