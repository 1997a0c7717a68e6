import math
from datetime import timedelta

import numpy as np
import pytest

from tgu_orbits.spacecraft import DAY, below
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.swaths import sun_elevation


def almanac_elevation(longitude, latitude, second):
    """By the Astronomical Almanac's low-precision ecliptic formulae, a different road to the same angle."""
    days = second / DAY - 10_957.5
    anomaly, tilt = math.radians(357.528 + 0.9856003 * days), math.radians(23.439)
    ecliptic = math.radians(280.460 + 0.9856474 * days + 1.915 * math.sin(anomaly) + 0.020 * math.sin(2 * anomaly))
    declination = math.asin(math.sin(tilt) * math.sin(ecliptic))
    ascension = math.atan2(math.cos(tilt) * math.sin(ecliptic), math.cos(ecliptic))
    hour, north = math.radians(280.46061837 + 360.98564736629 * days + longitude) - ascension, math.radians(latitude)
    sine = math.sin(north) * math.sin(declination) + math.cos(north) * math.cos(declination) * math.cos(hour)
    return math.degrees(math.asin(sine))


def test_the_sun_angle_of_a_passport_is_right_to_a_degree_all_year():
    [craft] = constellation(1)
    for step in range(200):
        time = EPOCH + timedelta(days=1.83 * step)
        [longitude], [latitude] = below(craft.positions(np.array([time.timestamp()])))
        expected = almanac_elevation(longitude, latitude, time.timestamp())
        assert sun_elevation(craft, time) == pytest.approx(expected, abs=1)
