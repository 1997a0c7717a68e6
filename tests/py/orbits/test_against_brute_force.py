"""The search beside a brute force that shares only SGP4 with it: a grid of points, each second, exact angles."""

from datetime import timedelta

import numpy as np
import pytest
import shapely

from tgu_orbits.areas import parse_area
from tgu_orbits.opportunities import Forecaster, Search
from tgu_orbits.sensors import Sensor
from tgu_orbits.spacecraft import Spacecraft, below, mean_orbit, surface, vertical
from tgu_sandbox.constellation import EPOCH, constellation

HOURS = 12
SECONDS = EPOCH.timestamp() + np.arange(HOURS * 3600 + 1)
POLAR = constellation(1)[0]
ANGLES = {"ascending_node": 10, "perigee": 200, "mean_anomaly": 0, "drag": 0}
ECCENTRIC = Spacecraft(
    2, "oval", mean_orbit(EPOCH, revolutions_per_day=12, eccentricity=0.15, inclination=63, **ANGLES)
)

# What the search is given, and the same ground as boxes of west, south, east and north.
AREAS = {
    "point": ("POINT(15.4 78.2)", [(15.4, 78.2, 15.4, 78.2)]),
    "antimeridian": ("POLYGON((160 50, -165 50, -165 72, 160 72, 160 50))", [(160, 50, 195, 72)]),
    "north pole": ("POLYGON((0 78, 120 78, -120 78, 0 78))", [(-180, 78, 180, 90)]),
    "south pole": ("POLYGON((-180 -90, 180 -90, 180 -75, -180 -75, -180 -90))", [(-180, -90, 180, -75)]),
    "hole": (
        "POLYGON((0 55, 70 55, 70 80, 0 80, 0 55), (5 57, 65 57, 65 78, 5 78, 5 57))",
        [(0, 55, 70, 57), (0, 78, 70, 80), (0, 57, 5, 78), (65, 57, 70, 78)],
    ),
    "islands": (
        shapely.multipolygons([shapely.box(x, 70, x + 2, 71) for x in (-40, -30, 10)]).wkt,
        [(x, 70, x + 2, 71) for x in (-40, -30, 10)],
    ),
}


def ground(boxes):
    """Points on the boxes' edges and within them, and the area that each stands for."""
    rows = []
    for west, south, east, north in boxes:
        x, y = np.meshgrid(*(np.linspace(*span, 81)[1::2] for span in ((west, east), (south, north))))
        size = ((east - west) * (north - south) or 1) * np.cos(np.radians(y))
        rows.append(np.column_stack([x.ravel(), y.ravel(), size.ravel()]))
        along, up = np.linspace(west, east, int(3 * (east - west)) + 30), np.linspace(south, north, 200)
        for x, y in ((along, south), (along, north), (west, up), (east, up))[: 2 if east - west == 360 else 4]:
            rows.append(np.column_stack(np.broadcast_arrays(x, y, 0)))
    x, y, weights = np.unique(np.concatenate(rows), axis=0).T
    return vertical(x, y), weights / weights.sum()


def is_over(boxes, longitude, latitude):
    return np.any(
        [((longitude - w) % 360 <= e - w) & (s <= latitude) & (latitude <= n) for w, s, e, n in boxes], axis=0
    )


def sun_elevation(up, second):
    """By declination and the equation of time, a different road from the product's; good to about 0.2°."""
    days = second / 86_400
    season = 2 * np.pi * (days - 10_957.5) / 365.2422
    declination = np.degrees(np.arcsin(-0.39779 * np.cos(season + 0.183 + 0.0334 * np.sin(season - 0.043))))
    minutes_ahead = -7.66 * np.sin(season - 0.043) + 9.86 * np.sin(2 * season + 3.507)
    sun = vertical(180 - 360 * (days % 1) - minutes_ahead / 4, declination)
    return np.degrees(np.arcsin((sun * up).sum(axis=1)))


def brute_force(craft, boxes, least, most):
    """For each opportunity: its seconds, the least angle and the sun in each, and the percent reached."""
    up, weights = ground(boxes)
    points, positions = surface(up), craft.positions(SECONDS)
    minutes = positions[::60] / np.linalg.norm(positions[::60], axis=1, keepdims=True)
    near = np.flatnonzero(np.repeat((minutes @ up.T).max(axis=1) > np.cos(np.radians(30)), 60)[: len(SECONDS)])
    seen = {}
    for chunk in np.array_split(near, len(near) // 200 + 1):
        at, under = positions[chunk], below(positions[chunk])
        nadir_up = vertical(*under)
        ranges = np.sqrt((at**2).sum(axis=1)[:, None] + (points**2).sum(axis=1) - 2 * at @ points.T)
        cosines = ((at * nadir_up).sum(axis=1)[:, None] - nadir_up @ points.T) / ranges
        cosines[at @ up.T < (points * up).sum(axis=1)] = -1  # below the horizon
        within = (cosines >= np.cos(np.radians(most))) & (cosines <= np.cos(np.radians(least)))
        over = is_over(boxes, *under)
        angles = np.where(over, 0, np.degrees(np.arccos(cosines.max(axis=1).clip(-1, 1))))
        suns = sun_elevation(np.where(over[:, None], nadir_up, up[cosines.argmax(axis=1)]), SECONDS[chunk])
        seen |= {chunk[i]: (max(angles[i], least), suns[i], within[i]) for i in np.flatnonzero(within.any(axis=1))}
    times = np.array(list(seen))
    for run in np.split(times, np.flatnonzero(np.diff(times) > 1) + 1):
        angles, suns, within = map(np.array, zip(*map(seen.get, run), strict=True))
        yield SECONDS[run], angles, suns, 100 * weights @ within.any(axis=0)


@pytest.mark.parametrize(
    ("name", "craft", "least", "most"),
    [
        *((name, POLAR, 0, 40) for name in AREAS),
        ("point", POLAR, 25, 50),
        ("islands", POLAR, 25, 50),
        ("point", POLAR, 0, 89),
        ("antimeridian", ECCENTRIC, 0, 25),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_it_finds_what_the_brute_force_finds(name, craft, least, most):
    written, boxes = AREAS[name]
    forecaster = Forecaster([craft], [Sensor(craft.norad_id, "RSA", 30, most, least)])
    [found] = forecaster.find([Search(parse_area(written), EPOCH, EPOCH + timedelta(hours=HOURS))])
    expected = list(brute_force(craft, boxes, least, most))

    assert len(found) == len(expected) > 0
    for opportunity, (seconds, angles, suns, percent) in zip(found, expected, strict=True):
        assert (opportunity.start, opportunity.end) == pytest.approx((seconds[0], seconds[-1]), abs=3)
        assert opportunity.off_nadir == pytest.approx(angles.min(), abs=0.4)
        at_best = abs(seconds - opportunity.best).argmin()
        assert angles[at_best] == pytest.approx(angles.min(), abs=0.4)
        assert opportunity.sun_elevation == pytest.approx(suns[at_best], abs=0.3)
        assert opportunity.reachable_percent == pytest.approx(percent, abs=2.5)


def test_an_optical_opportunity_ends_where_the_night_begins():
    written, boxes = AREAS["north pole"]
    forecaster = Forecaster([POLAR], [Sensor(POLAR.norad_id, "OPTICS", 30, 40)])
    [found] = forecaster.find(
        [Search(parse_area(written), EPOCH, EPOCH + timedelta(hours=HOURS), min_sun_elevation=-6)]
    )
    whole = list(brute_force(POLAR, boxes, 0, 40))
    lit = [seconds[suns >= -6] for seconds, _, suns, _ in whole]

    assert all(0 < len(part) < len(run[0]) for part, run in zip(lit, whole, strict=True))
    assert np.array([(o.start, o.end) for o in found]) == pytest.approx(np.array([s[[0, -1]] for s in lit]), abs=6)
