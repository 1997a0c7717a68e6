"""The strip of ground that a spacecraft images."""

import math
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from tgu_orbits.spacecraft import Floats, Spacecraft, below, surface, vertical
from tgu_orbits.tracks import view_from

VERTEX_SPACING_KM = 10
MAX_WIDTH_KM = 3000


class Aim(NamedTuple):
    left_km: float
    roll_angle: float


def swath(craft: Spacecraft, start: datetime, end: datetime, width_km: float, left_km: float = 0) -> dict[str, Any]:
    """A counter-clockwise GeoJSON Polygon centred `left_km` beside the ground track, not cut at the antimeridian."""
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

    def beside(rows: slice, side: float | Floats) -> Floats:
        tilt = (left_km + side * width_km / 2) / km_per_radian[rows]
        verticals: Floats = centre[rows] * np.cos(tilt) + left[rows] * np.sin(tilt)
        return verticals

    across = np.linspace(-1, 1, _vertices(width_km))[1:-1, None]
    right_edge, left_edge = beside(np.s_[:], -1), beside(np.s_[::-1], 1)
    x, y, z = np.concatenate([right_edge, beside(np.s_[-1:], across), left_edge, beside(np.s_[:1], -across)]).T
    ring = np.degrees(np.column_stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])).round(6).tolist()
    return {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}


def aim(craft: Spacecraft, time: datetime, longitude: float, latitude: float, max_off_nadir: float) -> Aim:
    """Turns towards a place, as far as keeps the whole swath within the limit."""
    seconds = time.timestamp() + np.arange(2.0)
    here, ahead = _track(craft, seconds)
    left = np.cross(here, ahead - here)
    wanted = surface(vertical(np.array([longitude]), np.array([latitude])))[0] - surface(here[None])[0]
    view = view_from(craft.positions(seconds[:1]).T)
    room = np.maximum(view.reach(np.sin(np.radians([max_off_nadir]))) - (craft.swath_km or 0) / 2, 0)
    aside = np.clip(wanted @ left / np.linalg.norm(left), -room, room)
    return Aim(float(aside[0]), float(view.off_nadir(aside)[0]))


def _track(craft: Spacecraft, seconds: Floats) -> Floats:
    return vertical(*below(craft.positions(seconds)))


def _vertices(length_km: float) -> int:
    return max(1, round(length_km / VERTEX_SPACING_KM)) + 1
