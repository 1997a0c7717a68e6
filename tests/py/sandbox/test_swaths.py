from datetime import timedelta

import numpy as np
import pytest
from shapely.geometry import Point, shape

from tgu_orbits.spacecraft import below, surface, vertical
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.swaths import aim, swath

(OPTIC,) = constellation(1)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


def under(craft, time):
    return np.ravel(below(craft.positions(np.array([time.timestamp()]))))


@pytest.mark.parametrize("days", [0, 180])
def test_the_constellation_keeps_its_local_time_at_the_equator(days):
    for craft in constellation(6):
        seconds = (EPOCH + days * DAY).timestamp() + np.arange(6600)
        longitudes, latitudes = below(craft.positions(seconds))
        hours = ((seconds / 3600 + longitudes / 15) % 12)[np.flatnonzero(np.diff(latitudes > 0))]
        assert hours[:2] == pytest.approx([6 if craft.survey_type == "RSA" else 10.5] * 2, abs=0.7)


def test_a_swath_is_as_wide_as_asked_around_the_track_with_a_vertex_every_10_km():
    (ring,) = swath(OPTIC, EPOCH + 38 * MINUTE, EPOCH + 40 * MINUTE, 200)["coordinates"]
    longitudes, latitudes = np.array(ring).T
    points = surface(vertical(longitudes, latitudes))
    assert ring[0] == ring[-1]
    assert (longitudes[:-1] * latitudes[1:] - longitudes[1:] * latitudes[:-1]).sum() > 0
    assert np.linalg.norm(np.diff(points, axis=0), axis=1) == pytest.approx(10, abs=0.3)
    middle = surface(vertical(*under(OPTIC, EPOCH + 39 * MINUTE)[:, None]))
    assert np.linalg.norm(points - middle, axis=1).min() == pytest.approx(100, abs=0.2)


@pytest.mark.parametrize("degrees_east", [-1, 1, 30])
def test_an_aimed_swath_is_centred_on_the_place_or_stops_at_the_limit(degrees_east):
    time = EPOCH + 39 * MINUTE
    longitude, latitude = np.add(under(OPTIC, time), [degrees_east, 0])
    left_km, roll_angle = aim(OPTIC, time, longitude, latitude, max_off_nadir=30)
    strip = shape(swath(OPTIC, time - MINUTE, time + MINUTE, 20, left_km))
    assert strip.contains(Point(longitude, latitude)) == (degrees_east < 30)
    assert 5 < abs(roll_angle) < 30
