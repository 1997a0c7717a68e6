"""The demo's imaging requests, and the passports of the swaths that its spacecraft fly over them."""

import json
import math
from collections import deque
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from tgu_orbits.spacecraft import Spacecraft
from tgu_sandbox.constellation import sensor
from tgu_sandbox.demo.scenario import Scenario
from tgu_sandbox.demo.world import ROUTES_TOPIC, World
from tgu_sandbox.kafka import produce
from tgu_sandbox.swaths import Box, overflights, sun_elevation, swath

MAX_IMAGERS = 24  # of a larger fleet the rest only get plans
LOW_ORBIT_MINUTES = 128
MIN_SUN_ANGLE = 10
RUN_UP = timedelta(seconds=10)


class Order(NamedTuple):
    name: str
    survey_type: str
    box: Box
    window: tuple[float, float]  # in lengths of the run, from its start
    required_percent: float = 100
    importance: float = 1

    def times(self, scenario: Scenario) -> tuple[datetime, datetime]:
        length = scenario.end - scenario.start
        return scenario.start + length * self.window[0], scenario.start + length * self.window[1]

    @property
    def wkt(self) -> str:
        west, south, east, north = self.box
        return f"POLYGON(({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))"


ORDERS = (
    Order("Svalbard sea ice", "RSA", (10, 76.5, 28, 80.5), (0, 0.95), importance=3),
    Order("Wrangel Island, across 180°", "RSA", (178.5, 70.7, -177.3, 71.6), (0, 0.95), importance=2),
    Order("Iceland's glaciers", "OPTICS", (-21, 63.4, -15, 65), (0, 0.95), importance=2),
    Order("Sicily", "OPTICS", (12.4, 36.6, 15.7, 38.3), (0, 0.95), required_percent=50),
    Order("Amazon fires", "OPTICS", (-72, -12, -50, 1), (0.1, 0.4), importance=5),
    Order("Bay of Bengal floods", "RSA", (84, 17, 95, 26), (0.3, 0.7), importance=5),
    Order("Australian outback", "OPTICS", (120, -30, 143, -19), (0.6, 2)),
    Order("Patagonian ice fields", "RSA", (-75, -52, -72, -46), (1.1, 2), importance=2),
)


@dataclass(frozen=True)
class Flight:
    craft: Spacecraft
    request_id: UUID
    start: datetime
    end: datetime

    def passport(self, route_id: str) -> dict[str, Any]:
        optical = self.craft.survey_type == "OPTICS"
        middle = self.start + (self.end - self.start) / 2
        return {
            "routeId": route_id,
            "spacecraftId": str(self.craft.norad_id),
            "beginDateTime": self.start.isoformat(),
            "endDateTime": self.end.isoformat(),
            "geometry": swath(self.craft, self.start, self.end, self.craft.swath_km or 0),
            "surveyType": self.craft.survey_type,
            "rollAngle": 0,
        } | ({"sunAngle": round(sun_elevation(self.craft, middle), 1)} if optical else {"polarisation": "VV"})


def imagers(scenario: Scenario, until: datetime) -> list[Spacecraft]:
    """Element files name no sensor, so their spacecraft are lent those of the built-in constellation."""
    low = [craft for craft in scenario.spacecraft if math.tau / craft.orbit.no_kozai < LOW_ORBIT_MINUTES]
    return [
        replace(craft, survey_type=sensor(index).survey_type, swath_km=sensor(index).swath_km)
        for index, craft in enumerate(low[:MAX_IMAGERS])
        if craft.survives_until(until.timestamp())
    ]


class Imaging:
    """Creates the requests, and knows each coming flight over one by a spacecraft with the right sensor."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.route_ids: list[str] = []
        fleet = imagers(world.scenario, max(order.times(world.scenario)[1] for order in ORDERS) + RUN_UP)
        flights = [flight for order in ORDERS for flight in self._place(order, fleet)]
        self._coming = deque(sorted(flights, key=lambda flight: flight.end))

    def send_passports(self, now: datetime) -> None:
        """Of the flights that are over, those made under an accepted plan and for a request that still wanted them."""
        passports = []
        while self._coming and self._coming[0].end <= now:
            if self._was_imaged(flight := self._coming.popleft()):
                route_id = f"demo-{len(self.route_ids) + 1}"
                self.route_ids.append(route_id)
                passports.append((route_id, json.dumps(flight.passport(route_id))))
        if passports:
            produce(self.world.kafka.bootstrap_servers, ROUTES_TOPIC, passports)

    def _place(self, order: Order, fleet: list[Spacecraft]) -> list[Flight]:
        begins, ends = order.times(self.world.scenario)
        request_id = self.world.db.value(
            """select imaging.create_request(
                 %s, %s, %s, %s, name => %s, importance => %s, coverage_required_percent => %s, min_sun_angle => %s)""",
            *(order.wkt, begins, ends, order.survey_type, order.name, order.importance, order.required_percent),
            MIN_SUN_ANGLE if order.survey_type == "OPTICS" else None,
        )
        return [
            Flight(craft, request_id, start - RUN_UP, end + RUN_UP)
            for craft in fleet
            if craft.survey_type == order.survey_type
            for start, end in overflights(craft, order.box, begins, ends, (craft.swath_km or 0) / 2)
        ]

    def _was_imaged(self, flight: Flight) -> bool:
        return bool(
            self.world.db.value(
                """select exists (
                       select from tgu.planned_plan
                       where spacecraft_id = %s and status = 'ACCEPTED' and tstzrange(start_time, end_time) @> %s)
                     and exists (select from imaging.request where request_id = %s and status < 'COMPLETED')""",
                *(str(flight.craft.norad_id), flight.start, flight.request_id),
            )
        )
