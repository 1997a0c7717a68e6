"""The chain rule: from a spacecraft's passes to its plans. Pure; docs/chain-rule.md states the rule."""

from tgu_bridge.chain.calculation import calculate_chain
from tgu_bridge.chain.explanation import Explanation, Verdict, explain
from tgu_bridge.chain.model import Boundary, Pass, Plan, Rules, Situation, as_passes

__all__ = [
    "Boundary",
    "Explanation",
    "Pass",
    "Plan",
    "Rules",
    "Situation",
    "Verdict",
    "as_passes",
    "calculate_chain",
    "explain",
]
