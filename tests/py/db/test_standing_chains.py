"""A refresh skips the rebuild only where the calculation would keep the stored chain."""

from collections import Counter
from datetime import timedelta
from random import Random
from uuid import uuid4

import pytest

from db.caller import MIDNIGHT, Caller, decision
from tgu_bridge.chain import Pass
from tgu_bridge.pod.planning_inputs import as_links, read_spacecraft
from tgu_bridge.pod.rebuild import Rebuilder

FLEET = [str(number) for number in range(1, 21)]
ROUNDS = 20
SECOND, MINUTE, HOUR = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1)
LOOKAHEAD = 24 * HOUR


class ShiftingSky(Caller):
    """Each reply moves the passes by seconds. Now and then one moves further, shrinks, goes or outlasts the target."""

    def __init__(self, connection, random):
        super().__init__(connection, FLEET)
        self.random = random
        self.starts = {key: self.orbit(random.choice([40, 70, 200])) for key in FLEET}

    def orbit(self, most_minutes_apart):
        start, starts = MIDNIGHT - HOUR, []
        while start < MIDNIGHT + 3 * LOOKAHEAD:
            start += self.random.randrange(20, most_minutes_apart) * MINUTE
            starts.append((self.random.choice("ABC"), start))
        return starts

    def passes_of(self, claim):
        random, passes = self.random, []
        for station, start in self.starts[claim.key]:
            moved = start + random.randint(-5, 5) * SECOND + random.choices([0, 30, -30], [60, 1, 1])[0] * SECOND
            length = random.choices([10 * MINUTE, 9 * MINUTE, 20 * MINUTE, 20 * SECOND], [80, 1, 1, 1])[0]
            if claim.time_start < moved + length and moved < claim.time_start + LOOKAHEAD and random.random() > 0.02:
                passes.append(Pass(station, moved, moved + length))
        if random.random() < 0.2:
            start = claim.time_start + random.choice([-HOUR, 10 * MINUTE, LOOKAHEAD - HOUR])
            passes.append(Pass("D", start, start + random.choice([5 * MINUTE, 9 * HOUR])))
        return passes

    def claim(self, kind, limit=100):
        """The fleet's search would take most of the time."""
        return [] if kind == "FLEET" else super().claim(kind, limit)

    def go_on(self):
        """Time passes. Due plans are accepted, rejected or left open, or not issued at all."""
        self.rows("select sandbox.travel(%s), test.tick()", self.random.choice([5, 15, 50]) * MINUTE)
        self.work_off_jobs()
        orders = self.call("tgu.claim_due_plans", "pod", 100)
        self.report(orders, "OK")
        verdicts = self.random.choices(["ACCEPTED", "REJECTED", None], [6, 2, 1], k=len(orders))
        self.decide([decision(o, verdict, uuid4()) for o, verdict in zip(orders, verdicts, strict=True) if verdict])
        self.work_off_jobs()


@pytest.mark.parametrize(
    "set_up",
    [
        "update tgu.settings set issuing_enabled = false",
        "update tgu.settings set max_contact = '10 min', max_upload_ahead = '2h', min_reissue_lead = '20 min'",
        "select tgu.set_station('A', 3), tgu.declare_outage('B', test.at('5h'), test.at('9h'), 'repairs')",
    ],
    ids=["nothing committed", "tight settings", "shared antennas and an outage"],
)
def test_a_chain_that_stands_is_the_one_that_a_rebuild_would_give(db, set_up):
    db.run("select sandbox.set_clock(test.at('0h')); select tgu.request_sync()")
    pod, seen = ShiftingSky(db.connection, Random(set_up)), Counter()
    pod.work_off_jobs()
    db.run(set_up)
    for _ in range(ROUNDS):
        pod.go_on()
        db.run("select sandbox.travel('3 min')")
        pod.signal(FLEET)
        pod.finish("REFRESH", pod.claim("REFRESH"))
        standing = db.column("""
            select spacecraft_id from tgu.plan_recalculation_job j
            join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
            where j.status = 'DONE' and v.updated_at = core.now()""")
        for key in standing:
            [inputs] = pod.call("tgu.chain_inputs", key)
            assert Rebuilder().chain(inputs)["links"] == as_links(read_spacecraft(inputs).situation.planned), key
        seen.update(stood=len(standing), refreshed=len(FLEET))
    assert 0.2 < seen["stood"] / seen["refreshed"] < 0.8
