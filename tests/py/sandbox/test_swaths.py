from datetime import timedelta

import numpy as np
import pytest

from tgu_orbits.spacecraft import below, surface, vertical
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.swaths import overflights, swath

(OPTIC,) = constellation(1)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


def under(craft, time):
    return np.ravel(below(craft.positions(np.array([time.timestamp()]))))


@pytest.mark.parametrize("days", [0, 180])
def test_the_constellation_keeps_its_local_time_at_the_equator(days):
    for craft in constellation(6):
        crossings = overflights(craft, (-180, -0.1, 180, 0.1), EPOCH + days * DAY, EPOCH + days * DAY + 110 * MINUTE)
        hours = [(time.hour + time.minute / 60 + under(craft, time)[0] / 15) % 12 for time, _ in crossings]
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


@pytest.mark.parametrize("box", [(5, 40, 25, 50), (170, -30, -170, -10), (-180, 80, 180, 90), (10, 70, 14, 82)])
def test_overflights_are_the_seconds_over_the_box(box):
    west, south, east, north = box
    seconds = EPOCH.timestamp() + np.arange(86_400)
    longitudes, latitudes = below(OPTIC.positions(seconds))
    inside = ((longitudes - west) % 360 <= ((east - west) % 360 or 360)) & (south <= latitudes) & (latitudes <= north)
    found = overflights(OPTIC, box, EPOCH, EPOCH + DAY)
    assert (
        np.concatenate([np.arange(a.timestamp(), b.timestamp()) for a, b in found]).tolist() == seconds[inside].tolist()
    )
