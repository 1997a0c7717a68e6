from datetime import datetime, timedelta

import numpy as np
import pytest

from tgu_orbits.passes import PassPredictor
from tgu_orbits.spacecraft import Spacecraft, below, mean_orbit
from tgu_orbits.stations import Station
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation

(OPTIC,) = constellation(1)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)

# From Skyfield's find_events, for OPTIC over Matera above 5 degrees.
SKYFIELD_PASSES = [
    ("09:25:10.8", "09:36:40.4"),
    ("11:04:11.7", "11:14:29.2"),
    ("19:04:38.1", "19:05:56.5"),
    ("20:36:55.7", "20:48:35.8"),
    ("22:16:51.4", "22:26:28.4"),
]


def circular(revolutions_per_day, drag=0):
    angles = dict.fromkeys(["inclination", "ascending_node", "perigee", "mean_anomaly"], 0)
    return Spacecraft(
        1, "test", mean_orbit(EPOCH, revolutions_per_day=revolutions_per_day, eccentricity=0, drag=drag, **angles)
    )


def under(craft, time):
    return np.ravel(below(craft.positions(np.array([time.timestamp()]))))


def test_passes_agree_with_skyfield():
    passes = PassPredictor([Station("MATERA", 40.65, 16.70)]).passes(OPTIC, EPOCH, EPOCH + DAY)
    expected = [datetime.fromisoformat(f"2026-03-01T{time}Z").timestamp() for pair in SKYFIELD_PASSES for time in pair]
    assert [time.timestamp() for found in passes for time in found[1:]] == pytest.approx(expected, abs=1.5)


def test_the_ground_track_agrees_with_skyfield():
    assert under(OPTIC, EPOCH + 10 * MINUTE) == pytest.approx([27.07148, -78.87343], abs=0.002)
    assert under(OPTIC, EPOCH + 40 * MINUTE) == pytest.approx([-32.60178, 25.27587], abs=0.002)


def test_a_pass_is_the_same_in_every_window_even_across_midnight():
    over_midnight = 0
    for craft in constellation(10):
        whole = PassPredictor(STATIONS).passes(craft, EPOCH, EPOCH + 3 * DAY)
        over_midnight += sum(found.start < EPOCH + DAY < found.end for found in whole)
        for offset in (-80_000.5, -61, 0, 7, 40_000):
            start = EPOCH + DAY + timedelta(seconds=offset)
            expected = [found for found in whole if found.end > start and found.start < start + DAY]
            assert PassPredictor(STATIONS).passes(craft, start, start + DAY) == expected
    assert over_midnight


def test_a_geostationary_spacecraft_is_in_one_constant_view():
    craft = circular(1.00273791)
    longitude, _ = under(craft, EPOCH)
    predictor = PassPredictor([Station("near", 30, longitude), Station("far", 30, longitude + 180)])
    assert predictor.passes(craft, EPOCH + DAY / 2, EPOCH + 2.5 * DAY) == [("near", EPOCH, EPOCH + 3 * DAY)]


def test_a_decayed_spacecraft_never_passes_again():
    craft, predictor = circular(16, drag=0.005), PassPredictor([Station("equator", 0, 0)])
    assert predictor.passes(craft, EPOCH, EPOCH + DAY)
    assert predictor.passes(craft, EPOCH + 30 * DAY, EPOCH + 400 * DAY) == []
