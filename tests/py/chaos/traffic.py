"""What comes in from outside: signals, imaging requests and their routes, repeats, and messages fit for no one."""

import itertools
import json
import random
import uuid
from datetime import timedelta

from confluent_kafka import Producer

from tgu_sandbox.kafka import client_config

STRIPS = 4
HOPELESS = b"hopeless"
"""The key of every message that must end as a dead letter."""
UNLISTED = "unlisted-"
"""NSI does not list these, so no sync can make up for a lost signal: the passes are stored only if it arrived."""
UMBRELLA = "umbrella"
"""The name of the requests that every route meets, so that pods contend for their rows."""


def box(west, south, width, height):
    east, north = west + width, south + height
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Polygon", "coordinates": [ring]}


class Traffic:
    def __init__(self, world, seed=0):
        self.world = world
        self.chance = random.Random(seed)
        self.numbers = itertools.count()
        self.unsent_routes = []
        self.producer = Producer(
            client_config(world.kafka.bootstrap_servers) | {"enable.idempotence": True, "message.timeout.ms": 0}
        )
        for _ in range(2):
            world.db.run(
                "select imaging.create_request(%s, '2000-01-01', '2100-01-01', 'OPTICS', %s)",
                json.dumps(box(-1, -61, 102, 122)),
                UMBRELLA,
            )

    def send(self, topic, value, key=None):
        value = value if isinstance(value, bytes) else json.dumps(value)
        self.producer.produce(self.world.topics[topic], value, key or str(self.chance.random()))

    def new_id(self):
        return str(uuid.UUID(int=self.chance.getrandbits(128), version=4))

    def order_imaging(self):
        """A request of its own square, and routes that cover all of it or three quarters. Some come after its end."""
        number, request_id, begins = next(self.numbers), self.new_id(), self.world.db.value("select core.now()")
        west, south = number % 100, number // 100 % 120 - 60
        self.world.db.run(
            "select imaging.create_request(%s, %s, %s, 'OPTICS', id => %s)",
            json.dumps(box(west, south, 0.5, 0.5)),
            begins,
            begins + timedelta(minutes=self.chance.uniform(5, 90)),
            request_id,
        )
        width = 0.5 / STRIPS
        self.unsent_routes += [
            {
                "routeId": f"{request_id}/{strip}",
                "beginDateTime": begins.isoformat(),
                "endDateTime": (begins + timedelta(minutes=1)).isoformat(),
                "geometry": box(west + strip * width, south - 0.1, width, 0.7),
            }
            for strip in range(STRIPS - (number % 4 == 0))
        ]

    def send_messages(self):
        """Needs no database, so messages keep coming while that is down."""
        chance = self.chance
        norad_id = chance.choice(list(self.world.ballistics.spacecraft))
        if chance.random() < 0.5:
            self.send("signals", {"spacecraftId": norad_id})
        else:
            self.send("signals", {"spacecraftId": UNLISTED + self.new_id(), "noradId": norad_id})

        if len(self.unsent_routes) > 20:
            route = self.unsent_routes.pop(chance.randrange(len(self.unsent_routes)))
            for _ in range(1 + (chance.random() < 0.1)):
                self.send("routes", route)

        if chance.random() < 0.2 and (decision := chance.choice(self.world.gateway.instances[-20:]).decision):
            self.send("decisions", decision)

        if chance.random() < 0.3:
            ids = {name: self.new_id() for name in ("eventId", "planId", "attemptId")}
            orphan = ids | {"spacecraftId": norad_id, "decision": "ACCEPTED", "decisionTime": "2026-03-01T00:00:00Z"}
            topic, value = chance.choice(
                [("signals", b"{"), ("routes", b"\xff"), ("decisions", b"[]"), ("decisions", orphan)]
            )
            self.send(topic, value, HOPELESS)

    def finish(self):
        for route in self.unsent_routes:
            self.send("routes", route)
        assert self.producer.flush(120) == 0

    def burst(self):
        """A little of everything, at once."""
        for _ in range(8):
            self.order_imaging()
        for _ in range(30):
            self.send_messages()
        self.finish()
