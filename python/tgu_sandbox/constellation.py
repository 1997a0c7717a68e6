"""The built-in world: invented spacecraft on true sun-synchronous orbits, and stations at real places."""

import math
import random
from datetime import UTC, datetime
from typing import NamedTuple

from sgp4.earth_gravity import wgs72

from tgu_orbits.sensors import Sensor
from tgu_orbits.spacecraft import DAY, Spacecraft, mean_orbit
from tgu_orbits.stations import Station

EPOCH = datetime(2026, 3, 1, tzinfo=UTC)
FIRST_NORAD_ID = 90_001
MAX_OFF_NADIR = 30
YEAR = 365.2422 * DAY

STATIONS = (
    Station("SVALBARD", 78.23, 15.39),
    Station("FAIRBANKS", 64.86, -147.85),
    Station("MATERA", 40.65, 16.70),
    Station("HARTEBEESTHOEK", -25.89, 27.69),
    Station("TROLL", -72.01, 2.54),
)


class Instrument(NamedTuple):
    name: str
    survey_type: str
    swath_km: float


RADAR = Instrument("RADAR", "RSA", 250)
CAMERA = Instrument("OPTIC", "OPTICS", 290)


def constellation(size: int, epoch: datetime = EPOCH) -> list[Spacecraft]:
    """Every third spacecraft is a radar. A larger constellation begins with the smaller one."""
    return [_spacecraft(index, epoch) for index in range(size)]


def instrument(index: int) -> Instrument:
    return RADAR if index % 3 == 2 else CAMERA


def sensor_of(craft: Spacecraft) -> Sensor | None:
    if craft.survey_type is None or craft.swath_km is None:
        return None
    return Sensor(craft.norad_id, craft.survey_type, craft.swath_km, MAX_OFF_NADIR)


def _spacecraft(index: int, epoch: datetime) -> Spacecraft:
    chance = random.Random(index)
    radar = instrument(index) == RADAR
    radius = wgs72.radiusearthkm + chance.uniform(520, 790)
    motion = math.sqrt(wgs72.mu / radius**3)
    # The inclination at which the Earth's bulge turns the orbit's plane once a year.
    precession = 1.5 * wgs72.j2 * (wgs72.radiusearthkm / radius) ** 2 * motion
    inclination = math.degrees(math.acos(-math.tau / YEAR / precession))
    # Radars ride the terminator for power; cameras cross the equator southwards in the late morning.
    node_local_hour = (18 if radar else 22.5) + chance.uniform(-0.5, 0.5)
    mean_sun = 280.46 + 360 * (epoch - datetime(2000, 1, 1, 12, tzinfo=UTC)).total_seconds() / YEAR
    orbit = mean_orbit(
        epoch,
        revolutions_per_day=motion * DAY / math.tau,
        eccentricity=0.001,
        inclination=inclination,
        ascending_node=(mean_sun + 15 * (node_local_hour - 12)) % 360,
        perigee=90,
        mean_anomaly=chance.uniform(0, 360),
        drag=1e-5,
    )
    name, survey_type, swath_km = instrument(index)
    return Spacecraft(FIRST_NORAD_ID + index, f"{name}-{index + 1}", orbit, survey_type, swath_km)
