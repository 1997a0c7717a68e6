"""The chain rule: from a spacecraft's passes to its plans. Pure; docs/chain-rule.md states the rule."""

from tgu_bridge.chain.model import Boundary, Pass, Plan, Rules, Situation

__all__ = ["Boundary", "Pass", "Plan", "Rules", "Situation"]
