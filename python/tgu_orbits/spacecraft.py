"""A spacecraft, and where SGP4 puts it over the WGS84 Earth."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sgp4.alpha5 import from_alpha5
from sgp4.api import WGS72, Satrec

from tgu_bridge.wire.files import text_of

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

DAY = 86_400
EQUATORIAL_RADIUS_KM = 6378.137
ECCENTRICITY_SQUARED = 6.69437999014e-3
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
UNIX_EPOCH_JULIAN = 2440587.5
J2000_DAY = 10_957.5  # since the Unix epoch
EARTH_ROTATION = 7.292115e-5  # radians a second
SGP4_EPOCH = datetime(1949, 12, 31, tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Spacecraft:
    norad_id: int
    name: str
    orbit: Satrec = field(repr=False)
    survey_type: str | None = None  # OPTICS or RSA; elements from a file do not say
    swath_km: float | None = None

    @property
    def epoch(self) -> datetime:
        return UNIX_EPOCH + timedelta(self.orbit.jdsatepoch - UNIX_EPOCH_JULIAN + self.orbit.jdsatepochF)

    def positions(self, seconds: Floats | Integers) -> Floats:
        """Earth-fixed x, y and z in km, a row for each Unix time; NaN where SGP4 fails or the orbit has decayed."""
        return earth_fixed(self._inertial(seconds)[0], sidereal_angle(seconds))

    def states(self, seconds: Floats | Integers) -> tuple[Floats, Floats]:
        """`positions`, and Earth-fixed velocities in km/s."""
        positions, velocities = earth_fixed(np.stack(self._inertial(seconds)), sidereal_angle(seconds))
        velocities[:, :2] += EARTH_ROTATION * positions[:, 1::-1] * [1, -1]
        return positions, velocities

    def _inertial(self, seconds: Floats | Integers) -> tuple[Floats, Floats]:
        errors, positions, velocities = self.orbit.sgp4_array(np.full(len(seconds), UNIX_EPOCH_JULIAN), seconds / DAY)
        positions[errors != 0] = np.nan
        return positions, velocities

    def survives_until(self, second: float) -> bool:
        """Long after a decay SGP4 stops reporting errors and returns nonsense, so look along the whole way."""
        distances = np.linalg.norm(self._inertial(np.linspace(self.epoch.timestamp(), second, 48))[0], axis=1)
        return bool((distances < 1.5 * (1 + self.orbit.alta) * EQUATORIAL_RADIUS_KM).all())


def mean_orbit(
    epoch: datetime,
    *,
    revolutions_per_day: float,
    eccentricity: float,
    inclination: float,
    ascending_node: float,
    perigee: float,
    mean_anomaly: float,
    drag: float,
) -> Satrec:
    """An orbit from SGP4 mean elements, with angles in degrees."""
    orbit = Satrec()
    days = (epoch - SGP4_EPOCH) / timedelta(1)
    angles = map(math.radians, (perigee, inclination, mean_anomaly))
    motion = revolutions_per_day * math.tau / 1440
    orbit.sgp4init(WGS72, "i", 0, days, drag, 0, 0, eccentricity, *angles, motion, math.radians(ascending_node))
    return orbit


def sidereal_angle(seconds: Floats | Integers) -> Floats:
    """Greenwich mean sidereal time (IAU 1982) in radians, with UTC for UT1: under 0.5 km off at the equator."""
    days = seconds / DAY - J2000_DAY
    return np.radians(280.46061837 + 360.98564736629 * days + 0.000387933 * (days / 36_525) ** 2)


def earth_fixed(inertial: Floats, angle: Floats) -> Floats:
    cos, sin, x, y = np.cos(angle), np.sin(angle), inertial[..., 0], inertial[..., 1]
    return np.stack([cos * x + sin * y, cos * y - sin * x, inertial[..., 2]], axis=-1)


def vertical(longitude: Floats, latitude: Floats) -> Floats:
    """Unit normals of the ellipsoid, from degrees."""
    lon, lat = np.radians(longitude), np.radians(latitude)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def surface(verticals: Floats) -> Floats:
    """The Earth-fixed points of the ellipsoid that have these normals."""
    radius = EQUATORIAL_RADIUS_KM / np.sqrt(1 - ECCENTRICITY_SQUARED * verticals[:, 2:] ** 2)
    points: Floats = radius * verticals * [1, 1, 1 - ECCENTRICITY_SQUARED]
    return points


def below(positions: Floats) -> tuple[Floats, Floats]:
    """Longitude and geodetic latitude, in degrees, under Earth-fixed positions."""
    x, y, z = positions.T
    from_axis = np.hypot(x, y)
    latitude = np.arctan2(z, from_axis)
    for _ in range(4):
        sin = np.sin(latitude)
        radius = EQUATORIAL_RADIUS_KM / np.sqrt(1 - ECCENTRICITY_SQUARED * sin**2)
        latitude = np.arctan2(z + ECCENTRICITY_SQUARED * radius * sin, from_axis)
    return np.degrees(np.arctan2(y, x)), np.degrees(latitude)


def moment(second: float) -> datetime:
    return UNIX_EPOCH + timedelta(seconds=float(second))


def iso(second: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))


def read_norad_id(fields: Mapping[str, Any], name: str) -> int:
    written = text_of(fields, name)
    if re.fullmatch(r"[A-HJ-NP-Z]\d{4}", written):
        return int(from_alpha5(written))
    if not (digits := re.fullmatch(r"(\d{1,9})([.,]0)?", written)):
        raise ValueError(f"{name} is {written!r:.40}, not a whole number of up to nine digits")
    return int(digits[1])
