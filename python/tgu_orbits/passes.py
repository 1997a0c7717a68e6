"""Passes of spacecraft over stations.

Each UTC day is searched on a fixed grid and on its own, so a pass has the same times in every window that holds it.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tgu_orbits.arrays import dot, length
from tgu_orbits.spacecraft import DAY, Floats, Integers, Spacecraft, moment, surface, vertical
from tgu_orbits.stations import Station
from tgu_orbits.tracks import LEG, along, cubics

STEP = 60  # seconds between samples, and so the shortest pass that is always found
POWERS_AT_STEPS = np.vander(np.arange(0, LEG, STEP) / LEG, 4, increasing=True).T
MARGIN = 3600  # searched on both sides of a window, so that a low orbit's pass is never cut
MAX_CACHED_DAYS = 70_000  # room for the whole public catalogue over a three-day window
MAX_CACHED_STATION_DAYS = 2_500_000  # about 50 bytes each for a low orbit


class Pass(NamedTuple):
    station_id: str
    start: datetime
    end: datetime


class PassPredictor:
    def __init__(self, stations: Sequence[Station]) -> None:
        self.stations = tuple(stations)
        longitudes, latitudes, masks = np.array([(s.longitude, s.latitude, s.mask) for s in stations], float).T
        up = vertical(longitudes, latitudes)
        self._up, self._places, self._mask_sines = up.T.copy(), surface(up).T.copy(), np.sin(np.radians(masks))
        # A spacecraft is in view when its height over the horizon's plane is at least the mask's sine times its range.
        self._to_heights = np.column_stack([up, -dot(self._up, self._places)])
        to_squared_ranges = np.vstack([-2 * self._places, dot(self._places, self._places), np.ones(len(up))])
        self._to_squared_limits = (to_squared_ranges * self._mask_sines * abs(self._mask_sines)).T
        self._day = lru_cache(min(MAX_CACHED_DAYS, MAX_CACHED_STATION_DAYS // len(stations)))(self._search_day)

    def passes(self, craft: Spacecraft, start: datetime, stop: datetime) -> list[Pass]:
        """The passes that overlap the window, whole and in order of start.

        A view that outlasts the searched days, such as a geostationary one, is cut at a UTC midnight.
        """
        rows = self.table(craft, start, stop).tolist()
        return [Pass(self.stations[station].id, moment(rises), moment(sets)) for station, rises, sets in rows]

    def table(self, craft: Spacecraft, start: datetime, stop: datetime) -> Integers:
        """`passes` as rows of the station's index and two Unix times."""
        first, last = start.timestamp(), stop.timestamp()
        days = range(int(first - MARGIN) // DAY, int(last + MARGIN) // DAY + 1)
        pieces = np.concatenate([self._day(craft, day) + np.array([0, day * DAY, day * DAY]) for day in days])
        stations, rises, sets = pieces[np.argsort(pieces[:, 0], kind="stable")].T
        # Join the pieces that meet at midnight.
        begins = (stations != np.roll(stations, 1)) | (rises != np.roll(sets, 1))
        begins[:1] = True
        stations, rises, sets = stations[begins], rises[begins], sets[np.roll(begins, -1)]
        rows = np.column_stack([stations, rises, sets])[(sets - rises >= STEP) & (sets > first) & (rises < last)]
        ordered: Integers = rows[np.argsort(rows[:, 1], kind="stable")]
        return ordered

    def _search_day(self, craft: Spacecraft, day: int) -> NDArray[np.int32]:
        """Rows of station, first second in view and first second out of it, counted from midnight."""
        if not craft.survives_until((day + 1) * DAY):
            return np.empty((0, 3), np.int32)
        legs = cubics(craft, range(day, day + 1))
        within_legs = (legs.transpose(1, 2, 0) @ POWERS_AT_STEPS).reshape(3, -1)
        # Out of view beyond both ends of the day, each station's changes alternate: a rise, then a set.
        in_view = np.zeros((len(self.stations), DAY // STEP + 3), bool)
        in_view[:, 1:-1] = self._in_view_of_all(np.column_stack([within_legs, legs[..., -1].sum(axis=0)]))
        stations, samples = np.divmod(np.flatnonzero(in_view[:, 1:] != in_view[:, :-1]), in_view.shape[1] - 1)
        rising = np.arange(len(samples)) % 2 == 0
        before, after = np.maximum((samples - 1) * STEP, 0), np.minimum(samples * STEP, DAY)

        leg = np.minimum(before, DAY - 1) // LEG
        sights, leg_starts = legs.take(leg, axis=2), leg * LEG
        sights[0] -= self._places.take(stations, axis=1)
        up, mask_sines = self._up.take(stations, axis=1), self._mask_sines[stations]
        for _ in range(STEP.bit_length()):
            middle = (before + after) // 2
            sight = along(sights, (middle - leg_starts) / LEG)
            changed = (dot(sight, up) >= mask_sines * length(sight)) == rising
            before, after = np.where(changed, before, middle), np.where(changed, middle, after)
        return np.column_stack([stations[::2], after[::2], after[1::2]]).astype(np.int32)

    def _in_view_of_all(self, positions: Floats) -> NDArray[np.bool_]:
        """A row per station, a column per position. Two matrix products spare an array of every line of sight."""
        terms = np.vstack([positions, np.ones(positions.shape[1]), dot(positions, positions)])
        heights = self._to_heights @ terms[:4]
        heights *= abs(heights)
        in_view: NDArray[np.bool_] = heights >= self._to_squared_limits @ terms
        return in_view
