"""Plans a fleet that shares its antennas."""

from collections.abc import Sequence

from tgu_bridge.chain.antennas import Antennas
from tgu_bridge.chain.calculation import settle
from tgu_bridge.chain.model import Network, Plan, Schedule, Spacecraft
from tgu_bridge.chain.stretch import Step, Stretch, stretches_of
from tgu_bridge.chain.timeline import HOUR, Timeline


def plan_fleet(fleet: Sequence[Spacecraft], network: Network) -> Schedule:
    """A chain for each spacecraft, around the network's contacts and each other's.

    The work is bounded by a count and not by the clock, so the same input gives the same schedule, in any order.
    """
    # Imported here because numpy would slow the start of every command.
    from tgu_bridge.chain.search import Search

    antennas = Antennas(network)
    alone: list[tuple[Spacecraft, Stretch, list[Step]]] = []
    sharing: list[tuple[Spacecraft, Stretch]] = []
    for spacecraft in sorted(fleet, key=lambda spacecraft: (-spacecraft.rules.priority, spacecraft.id)):
        _, situation, rules = spacecraft
        timeline = Timeline(situation.passes, rules, network.stations)
        for stretch in stretches_of(situation, rules, timeline):
            if timeline.shares_antennas:
                sharing.append((spacecraft, stretch))
            else:
                alone.append((spacecraft, *settle(stretch, antennas)))

    # A contact that avoids a gap is never traded for a better score, nor taken from the plan that has it.
    for _, stretch in sorted(sharing, key=lambda part: not part[1].holds_first_contact()):
        stretch.claim(antennas)
    search = Search([(stretch, spacecraft.rules.priority) for spacecraft, stretch in sharing], antennas)
    found, gap = search.run()

    chains: dict[str, list[Plan]] = {spacecraft.id: [] for spacecraft in fleet}
    score = 0.0
    for spacecraft, stretch, steps in [*alone, *((*part, steps) for part, steps in zip(sharing, found, strict=True))]:
        chains[spacecraft.id] += [step.plan() for step in steps]
        score += spacecraft.rules.priority * stretch.score(steps)
    return Schedule(chains, score / HOUR**2, max(score - gap, 0) / HOUR**2)
