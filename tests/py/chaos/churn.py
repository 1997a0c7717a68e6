"""Ordinary changes, so that every path that takes locks runs beside the faults."""

import random

from tgu_sandbox.ballistics import NSI
from tgu_sandbox.constellation import STATIONS


class Churn:
    def __init__(self, world, seed):
        self.world = world
        self.chance = random.Random(seed)
        self.fleet = list(world.ballistics.spacecraft)

    def step(self):
        changes = {self.ask_for_rebuild: 20, self.move_orbits: 2, self.retire_some: 2, self.close_station: 1}
        self.chance.choices(list(changes), list(changes.values()))[0]()

    def ask_for_rebuild(self):
        self.world.db.run("select tgu.request_rebuild(%s::text)", self.chance.choice(self.fleet))

    def move_orbits(self):
        """Some passes move by more than the drift tolerance, so plans are superseded."""
        self.world.ballistics.update_orbits(self.chance.randrange(2**16), max_seconds=20)

    def retire_some(self):
        listed = self.chance.sample(self.fleet, len(self.fleet) * 9 // 10)
        self.world.ballistics.replies[NSI] = [{"noradId": norad_id} for norad_id in listed]

    def close_station(self):
        self.world.db.run(
            "select tgu.declare_outage(%s, core.now() + '1 hour', core.now() + '3 hours', 'a storm')",
            self.chance.choice(STATIONS).id,
        )

    def finish(self):
        self.world.ballistics.heal()
        self.world.db.run("select tgu.request_sync()")
