"""Plans a fleet that shares its antennas."""

from collections.abc import Sequence
from datetime import timedelta

from tgu_bridge.chain.calculation import calculate_chain
from tgu_bridge.chain.model import Contact, Network, Schedule, Spacecraft


def plan_fleet(fleet: Sequence[Spacecraft], network: Network) -> Schedule:
    """A chain for each spacecraft, around the network's contacts and each other's."""
    contacts, chains, score = list(network.contacts), {}, 0.0
    for name, situation, rules in sorted(fleet, key=lambda spacecraft: (-spacecraft.rules.priority, spacecraft.id)):
        chains[name] = calculate_chain(situation, rules, Network(network.stations, contacts))
        for plan in chains[name]:
            contacts.append(Contact(name, plan.kpp_id, plan.start, plan.contact_end or plan.start))
            outside = (abs(plan.end - plan.start - rules.target) - rules.delta) / timedelta(hours=1)
            score += rules.priority * max(outside, 0) ** 2
    return Schedule(chains, score, 0)
