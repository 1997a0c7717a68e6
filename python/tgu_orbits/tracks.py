"""A fleet's flight over some days, for searches that ask where many spacecraft are at many times at once.

SGP4 runs every four minutes and cubics join its results, which for a low orbit stay within about 100 m of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tgu_orbits.arrays import dot, length
from tgu_orbits.spacecraft import DAY, ECCENTRICITY_SQUARED, EQUATORIAL_RADIUS_KM, Floats, Integers, Spacecraft
from tgu_orbits.sun import sun_directions

LEG = 240  # seconds between two results of SGP4
LEGS_A_DAY = DAY // LEG
MEAN_RADIUS_KM = 6371.0
GROUND_TO_VERTICAL = np.array([[1], [1], [1 / (1 - ECCENTRICITY_SQUARED)]])


class View(NamedTuple):
    """The Earth as spacecraft see it, in km. Within sight it is taken for the sphere that fits at the nadir."""

    nadir: Floats  # Earth-fixed, a column each
    height: Floats
    radius: Floats

    def reach(self, off_nadir_sine: Floats) -> Floats:
        """The straight distance from the nadir to the ground at this angle, or to the horizon if that is nearer."""
        height, radius = self.height, self.radius
        sine = np.minimum(off_nadir_sine, radius / (radius + height))
        cosine = np.sqrt(1 - sine**2)
        slant = (radius + height) * cosine - np.sqrt(np.maximum(radius**2 - ((radius + height) * sine) ** 2, 0))
        reach: Floats = np.sqrt((slant * sine) ** 2 + (slant * cosine - height) ** 2)
        return reach

    def off_nadir(self, distance: Floats) -> Floats:
        """The inverse of `reach`, in degrees, with the sign of the distance."""
        drop = distance**2 / (2 * self.radius)
        return np.degrees(
            np.arctan2(distance * np.sqrt(np.maximum(1 - drop / (2 * self.radius), 0)), self.height + drop)
        )


def view_from(positions: Floats) -> View:
    up = positions.copy()
    up[2] /= 1 - ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS_KM / length(positions)  # the vertical, to a few metres
    up /= length(up)
    squeeze = 1 - ECCENTRICITY_SQUARED * up[2] ** 2
    nadir = up * (EQUATORIAL_RADIUS_KM / np.sqrt(squeeze))
    nadir[2] *= 1 - ECCENTRICITY_SQUARED
    radius = EQUATORIAL_RADIUS_KM * np.sqrt(1 - ECCENTRICITY_SQUARED) / squeeze
    return View(nadir, dot(positions - nadir, up), radius)


def cubics(craft: Spacecraft, days: range) -> Floats:
    """Earth-fixed position in the share of each leg flown, indexed by power, axis and leg."""
    positions, velocities = craft.states(np.arange(days.start * DAY, days.stop * DAY + 1, LEG))
    # Copied, because `take` would copy the whole of a transposed array at each call.
    points, slopes = positions.T.copy(), velocities.T.copy() * LEG
    rise, first, last = np.diff(points), slopes[:, :-1], slopes[:, 1:]
    return np.stack([points[:, :-1], first, 3 * rise - 2 * first - last, first + last - 2 * rise])


def along(coefficients: Floats, share: Floats | float) -> Floats:
    constant, linear, square, cube = coefficients
    positions: Floats = ((cube * share + square) * share + linear) * share + constant
    return positions


class Tracks:
    """Legs are numbered by spacecraft, then by time. From the day on which a spacecraft decays, its legs are NaN."""

    def __init__(self, fleet: Sequence[Spacecraft], days: range) -> None:
        self.start = days.start * DAY
        self.legs_each = len(days) * LEGS_A_DAY
        self._cubics = np.concatenate([_while_aloft(craft, days) for craft in fleet], axis=2)
        self._sun = sun_directions(self.start + LEG * np.arange(self.legs_each + 2.0)).T.copy()

        first, last = view_from(self._cubics[0]), view_from(self._cubics.sum(axis=0))
        middle = view_from(along(self._cubics, 0.5))
        self.leg_starts, self.leg_ends = first.nadir, last.nadir
        self.leg_heights = np.maximum(np.maximum(first.height, last.height), middle.height) + 2
        # How far the nadir strays from the straight line between a leg's ends, and how fast it can move.
        self.leg_sags = 1.1 * length(middle.nadir - (first.nadir + last.nadir) / 2) + 5
        halves = np.maximum(length(middle.nadir - first.nadir), length(last.nadir - middle.nadir))
        self.leg_speeds = 1.1 * halves / (LEG / 2)
        self.leg_climbs = (abs(middle.height - first.height) + abs(last.height - middle.height)) / LEG

    def leg(self, craft: Integers, seconds: Floats | Integers) -> Integers:
        legs: Integers = np.minimum(((seconds - self.start) / LEG).astype(np.int64), self.legs_each - 1)
        return craft * self.legs_each + legs

    def view(self, craft: Integers, seconds: Floats | Integers) -> View:
        leg = self.leg(craft, seconds)
        share = (seconds - self.start) / LEG - (leg - craft * self.legs_each)
        return view_from(along(self._cubics.take(leg, axis=2), share))

    def sun_elevation(self, ground: Floats, seconds: Floats | Integers) -> Floats:
        """In degrees, without refraction."""
        legs = (seconds - self.start) / LEG
        leg = legs.astype(np.int64)
        before = self._sun.take(leg, axis=1)
        sun, up = before + (self._sun.take(leg + 1, axis=1) - before) * (legs - leg), ground * GROUND_TO_VERTICAL
        return np.degrees(np.arcsin(np.clip(dot(sun, up) / np.sqrt(dot(sun, sun) * dot(up, up)), -1, 1)))


def _while_aloft(craft: Spacecraft, days: range) -> Floats:
    coefficients = cubics(craft, days)
    if not craft.survives_until(days.stop * DAY):
        aloft = next(day for day in days if not craft.survives_until((day + 1) * DAY)) - days.start
        coefficients[..., aloft * LEGS_A_DAY :] = np.nan
    return coefficients
