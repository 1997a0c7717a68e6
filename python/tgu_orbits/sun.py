"""Where the sun is, by the Astronomical Almanac's short formulae: good to about 0.01°."""

import numpy as np

from tgu_orbits.spacecraft import DAY, J2000_DAY, Floats, earth_fixed, sidereal_angle


def sun_directions(seconds: Floats) -> Floats:
    """Earth-fixed unit vectors, a row for each Unix time."""
    days = seconds / DAY - J2000_DAY
    anomaly = np.radians(357.528 + 0.9856003 * days)
    longitude = np.radians(280.460 + 0.9856474 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    tilt = np.radians(23.439 - 4e-7 * days)
    inertial = np.column_stack([np.cos(longitude), np.cos(tilt) * np.sin(longitude), np.sin(tilt) * np.sin(longitude)])
    return earth_fixed(inertial, sidereal_angle(seconds))
