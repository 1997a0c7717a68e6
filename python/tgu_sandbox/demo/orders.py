"""The demo's imaging requests, and the passports of the swaths that its spacecraft fly over them."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from tgu_orbits.spacecraft import Spacecraft
from tgu_sandbox.constellation import MAX_OFF_NADIR
from tgu_sandbox.demo.scenario import Scenario
from tgu_sandbox.demo.world import ROUTES_TOPIC, World
from tgu_sandbox.kafka import produce
from tgu_sandbox.swaths import aim, swath

MIN_SUN_ANGLE = 10


class Order(NamedTuple):
    name: str
    survey_type: str
    box: tuple[float, float, float, float]  # west, south, east, north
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


# The opportunities that have ended since the last look, under a plan that was issued after their request came and was
# accepted. Each is aimed at the middle of the nearest remaining piece of its request.
FLOWN = """
select o.spacecraft_id, o.start_time, o.end_time, o.best_time, o.sun_elevation,
  array(select array[st_x(c), st_y(c)] from imaging.remaining_piece p, st_centroid(p.shape) c
        where p.request_id = o.request_id) as places
from ops.opportunity_tasking o
join imaging.request r using (request_id)
join tgu.planned_plan p using (plan_id)
where o.end_time > %s and o.end_time <= %s and p.status = 'ACCEPTED' and o.issued_at >= r.created_at
  and r.status < 'COMPLETED'
order by o.end_time
"""


class Imaging:
    """Creates the requests, and flies the opportunities that the pods forecast for them."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.route_ids: list[str] = []
        self._fleet = {str(craft.norad_id): craft for craft in world.scenario.imagers}
        self._flown_until = world.db.now()
        for order in ORDERS:
            self._place(order)

    def send_passports(self, now: datetime) -> None:
        passports = []
        for flight in self.world.db.rows(FLOWN, self._flown_until, now):
            route_id = f"demo-{len(self.route_ids) + 1}"
            self.route_ids.append(route_id)
            passports.append((route_id, json.dumps(passport(route_id, self._fleet[flight.spacecraft_id], flight))))
        self._flown_until = now
        if passports:
            produce(self.world.kafka.bootstrap_servers, ROUTES_TOPIC, passports)

    def _place(self, order: Order) -> None:
        self.world.db.run(
            """select imaging.create_request(
                 %s, %s, %s, %s, name => %s, importance => %s, coverage_required_percent => %s, min_sun_angle => %s)""",
            *(order.wkt, *order.times(self.world.scenario), order.survey_type),
            *(order.name, order.importance, order.required_percent),
            MIN_SUN_ANGLE if order.survey_type == "OPTICS" else None,
        )


def passport(route_id: str, craft: Spacecraft, flight: Any) -> dict[str, Any]:
    aims = (aim(craft, flight.best_time, longitude, latitude, MAX_OFF_NADIR) for longitude, latitude in flight.places)
    left_km, roll_angle = min(aims, key=lambda each: abs(each.roll_angle))
    return {
        "routeId": route_id,
        "spacecraftId": flight.spacecraft_id,
        "beginDateTime": flight.start_time.isoformat(),
        "endDateTime": flight.end_time.isoformat(),
        "geometry": swath(craft, flight.start_time, flight.end_time, craft.swath_km or 0, left_km),
        "surveyType": craft.survey_type,
        "rollAngle": round(roll_angle, 1),
    } | ({"sunAngle": round(flight.sun_elevation, 1)} if craft.survey_type == "OPTICS" else {"polarisation": "VV"})
