"""From passes to plans, for one spacecraft or a fleet. Pure; docs/chain-rule.md states the rules."""

from tgu_bridge.chain.calculation import Planner, calculate_chain
from tgu_bridge.chain.explanation import Explanation, Verdict, explain, explain_fleet
from tgu_bridge.chain.fleet import plan_fleet
from tgu_bridge.chain.model import (
    Boundary,
    Contact,
    Hole,
    Network,
    Pass,
    Passes,
    Plan,
    Rules,
    Schedule,
    Situation,
    Spacecraft,
    Station,
    contacts_of,
)

__all__ = [
    "Boundary",
    "Contact",
    "Explanation",
    "Hole",
    "Network",
    "Pass",
    "Passes",
    "Plan",
    "Planner",
    "Rules",
    "Schedule",
    "Situation",
    "Spacecraft",
    "Station",
    "Verdict",
    "calculate_chain",
    "contacts_of",
    "explain",
    "explain_fleet",
    "plan_fleet",
]
