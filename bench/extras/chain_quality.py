"""Our chain rule against the greedy one, on real SGP4 passes, with the default settings and no database.

Hours outside the band: over one chain of seven days per spacecraft, how far each plan is from target ± delta.
Plans superseded: over twelve hourly refreshes of a three-day window, the share of stored future plans that the next
chain lacks. A plan is accepted once it is due. It is counted with passes that move by up to 5 s at each refresh,
and with passes that stay, which separates the drift tolerance from the choice of boundaries.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from bench.baselines.greedy import greedy_chain
from bench.fleet import DRIFT_SECONDS, LOOKAHEAD
from bench.lab import Lab
from bench.sky import Sky, read_sky
from tgu_bridge.chain import Boundary, Pass, Plan, Rules, Situation, calculate_chain
from tgu_orbits.passes import PassPredictor
from tgu_orbits.spacecraft import Spacecraft, moment
from tgu_sandbox.orbit_updates import shift_passes

RULES = Rules()
HOUR = timedelta(hours=1)
WEEK = timedelta(days=7)
REFRESHES = 12
identity = attrgetter("start", "end", "kpp_id")

Rule = Callable[[Situation], list[Plan]]


def ours(situation: Situation) -> list[Plan]:
    return calculate_chain(situation, RULES)


def greedy(situation: Situation) -> list[Plan]:
    """It goes on from the pass at the committed end, as the original service goes on from its base plan."""
    after = situation.now + RULES.lead
    if situation.committed_end:
        after = max(situation.now, situation.committed_end.time - RULES.tolerance)
    starts = ((window.start, window.station) for window in situation.passes)
    return [Plan(*link, end_kpp_id="") for link in greedy_chain(starts, after, RULES)]


class Comparison:
    def __init__(self, sky: Sky) -> None:
        self.sky = sky
        self.predictor = PassPredictor(sky.stations)

    def passes(self, craft: Spacecraft, now: datetime, span: timedelta, update: int = 0, drift: int = 0) -> list[Pass]:
        table = shift_passes(self.predictor.table(craft, now, now + span), craft.norad_id, update, drift)
        return [Pass(self.sky.stations[place].id, moment(start), moment(end)) for place, start, end in table.tolist()]

    def superseded_percent(self, rule: Rule, drift: int) -> float:
        lost = held = 0
        for craft in self.sky.spacecraft:
            chain: list[Plan] = []
            committed_end = None
            for update in range(REFRESHES + 1):
                now = self.sky.epoch + update * HOUR
                while chain and chain[0].start <= now + HOUR:
                    accepted = chain.pop(0)
                    committed_end = Boundary(accepted.end, accepted.end_kpp_id)
                stored, passes = chain, self.passes(craft, now, LOOKAHEAD, update, drift)
                chain = rule(Situation(now, passes, planned=stored, committed_end=committed_end))
                held += len(stored)
                lost += len(set(map(identity, stored)) - set(map(identity, chain)))
        return 100 * lost / max(held, 1)

    def row(self, rule: Rule) -> dict[str, Any]:
        now = self.sky.epoch
        plans = [plan for craft in self.sky.spacecraft for plan in rule(Situation(now, self.passes(craft, now, WEEK)))]
        outside = [max((abs(plan.end - plan.start - RULES.target) - RULES.delta) / HOUR, 0.0) for plan in plans]
        return {
            "rule": rule.__name__,
            "spacecraft": len(self.sky.spacecraft),
            "plans": len(plans),
            "outside the band": sum(map(bool, outside)),
            "hours outside": sum(outside),
            "worst hours": max(outside, default=0.0),
            "% superseded per update": self.superseded_percent(rule, DRIFT_SECONDS),
            "% with no drift": self.superseded_percent(rule, 0),
        }


async def report(lab: Lab) -> list[dict[str, Any]]:
    return list(map(Comparison(read_sky(lab)).row, (ours, greedy)))
