"""Passes of spacecraft over stations.

Each UTC day is searched on a fixed grid and on its own, so a pass has the same times in every window that holds it.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tgu_orbits.spacecraft import DAY, Floats, Integers, Spacecraft, moment, surface, vertical
from tgu_orbits.stations import Station

STEP = 60  # seconds between samples, and so the shortest pass that is always found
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
        self._up = vertical(longitudes, latitudes)
        self._places = surface(self._up)
        self._mask_sines = np.sin(np.radians(masks))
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
        midnight = day * DAY
        if not craft.survives_until(midnight + DAY):
            return np.empty((0, 3), np.int32)
        in_view = self._in_view_of_all(craft.positions(midnight + np.arange(0, DAY + 1, STEP)))
        # Out of view beyond both ends of the day, each station's changes alternate: a rise, then a set.
        padded = np.zeros((len(in_view), in_view.shape[1] + 2), bool)
        padded[:, 1:-1] = in_view
        stations, samples = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), in_view.shape[1] + 1)
        rising = np.arange(len(samples)) % 2 == 0
        before, after = np.maximum((samples - 1) * STEP, 0), np.minimum(samples * STEP, DAY)
        places, up, mask_sines = self._places[stations], self._up[stations], self._mask_sines[stations]
        for _ in range(STEP.bit_length()):
            middle = (before + after) // 2
            sight = craft.positions(midnight + middle) - places
            seen = np.einsum("ij,ij->i", sight, up) >= mask_sines * np.sqrt(np.einsum("ij,ij->i", sight, sight))
            changed = seen == rising
            before, after = np.where(changed, before, middle), np.where(changed, middle, after)
        return np.column_stack([stations[::2], after[::2], after[1::2]]).astype(np.int32)

    def _in_view_of_all(self, positions: Floats) -> NDArray[np.bool_]:
        """A row per station, a column per position. Dot products spare an array of every line of sight."""
        heights = self._up @ positions.T - (self._up * self._places).sum(axis=1, keepdims=True)
        squares = (positions**2).sum(axis=1) + (self._places**2).sum(axis=1, keepdims=True)
        distances = np.sqrt(squares - (2 * self._places) @ positions.T)
        in_view: NDArray[np.bool_] = heights >= self._mask_sines[:, None] * distances
        return in_view
