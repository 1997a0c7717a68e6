"""What a spacecraft sees looking straight down: its swath, and when it flies over a place."""

import math
from datetime import datetime
from typing import Any

import numpy as np

from tgu_orbits.spacecraft import DAY, Floats, Spacecraft, below, moment, surface, vertical

VERTEX_SPACING_KM = 10
MAX_WIDTH_KM = 3000
STEP = 60
HALF_STEP_REACH = 4  # degrees: more than any ground track moves in half a step

Box = tuple[float, float, float, float]  # west, south, east, north; west > east crosses the antimeridian


def swath(craft: Spacecraft, start: datetime, end: datetime, width_km: float) -> dict[str, Any]:
    """A counter-clockwise GeoJSON Polygon centred on the ground track. It is not cut at the antimeridian."""
    first, last = start.timestamp(), end.timestamp()
    half_orbit = math.pi / craft.orbit.no_kozai * 60
    if not 0 < last - first <= half_orbit or not 0 < width_km <= MAX_WIDTH_KM:
        raise ValueError(f"a swath lasts up to half an orbit and is up to {MAX_WIDTH_KM} km wide")
    if not craft.survives_until(last):
        raise ValueError(f"{craft.name} has decayed by {end}")
    length_km = np.linalg.norm(np.diff(surface(_track(craft, np.linspace(first, last, 32))), axis=0), axis=1).sum()
    seconds = np.linspace(first, last, _vertices(float(length_km)))
    centre = _track(craft, seconds)
    left = np.cross(centre, surface(_track(craft, seconds + 0.5)) - surface(_track(craft, seconds - 0.5)))
    left /= np.linalg.norm(left, axis=1, keepdims=True)
    # How far the vertical tilts across the swath depends on the ellipsoid's curvature in that direction.
    km_per_radian = np.linalg.norm(surface(centre + 1e-6 * left) - surface(centre), axis=1, keepdims=True) / 1e-6
    tilt = width_km / 2 / km_per_radian

    def beside(rows: slice, side: float | Floats) -> Floats:
        verticals: Floats = centre[rows] * np.cos(side * tilt[rows]) + left[rows] * np.sin(side * tilt[rows])
        return verticals

    across = np.linspace(-1, 1, _vertices(width_km))[1:-1, None]
    right_edge, left_edge = beside(np.s_[:], -1), beside(np.s_[::-1], 1)
    x, y, z = np.concatenate([right_edge, beside(np.s_[-1:], across), left_edge, beside(np.s_[:1], -across)]).T
    ring = np.degrees(np.column_stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])).round(6).tolist()
    return {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}


def overflights(
    craft: Spacecraft, box: Box, start: datetime, stop: datetime, reach_km: float = 0
) -> list[tuple[datetime, datetime]]:
    """When, to the second, the ground track is over the box or within about `reach_km` of it, inside the window."""
    first, last = math.ceil(start.timestamp()), math.floor(stop.timestamp())
    reach = reach_km / 111.2
    found = [np.empty(0)]
    for day in range(first, last, DAY):
        if not craft.survives_until(day_end := min(day + DAY, last)):
            break
        steps = np.arange(day, day_end, STEP, dtype=float)
        near = steps[_degrees_from(box, craft.positions(steps + STEP / 2)) <= reach + HALF_STEP_REACH]
        seconds = (near[:, None] + np.arange(STEP)).ravel()
        found.append(seconds[(_degrees_from(box, craft.positions(seconds)) <= reach) & (seconds < last)])
    over = np.concatenate(found)
    runs = np.split(over, np.flatnonzero(np.diff(over) > 1) + 1)
    return [(moment(run[0]), moment(run[-1] + 1)) for run in runs if len(run)]


def sun_elevation(craft: Spacecraft, time: datetime) -> float:
    """In degrees, at the point under the spacecraft; good to about one."""
    days = time.timestamp() / DAY
    season = math.tau * (days - 10_957.5) / 365.2422  # from noon on 1 January 2000
    declination = -23.44 * math.cos(season + 0.183 + 0.0334 * math.sin(season - 0.043))
    minutes_ahead = -7.66 * math.sin(season - 0.043) + 9.86 * math.sin(2 * season + 3.507)  # the equation of time
    sun = vertical(np.array([180 - 360 * (days % 1) - minutes_ahead / 4]), np.array([declination]))
    return math.degrees(math.asin((sun * _track(craft, np.array([time.timestamp()]))).sum()))


def _track(craft: Spacecraft, seconds: Floats) -> Floats:
    return vertical(*below(craft.positions(seconds)))


def _vertices(length_km: float) -> int:
    return max(1, round(length_km / VERTEX_SPACING_KM)) + 1


def _degrees_from(box: Box, positions: Floats) -> Floats:
    """A lower bound on the arc from the box to the point under each position; zero inside."""
    west, south, east, north = box
    longitude, latitude = below(positions)
    span = east - west if east >= west else east - west + 360
    aside = np.radians(np.clip(abs((longitude - west - span / 2 + 180) % 360 - 180) - span / 2, 0, 90))
    to_meridian = np.degrees(np.arcsin(np.sin(aside) * np.cos(np.radians(latitude))))
    degrees: Floats = np.maximum(to_meridian, np.maximum(south - latitude, latitude - north))
    return degrees
