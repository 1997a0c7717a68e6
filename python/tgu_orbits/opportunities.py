"""Opportunities: runs of time in which some of an area lies within a sensor's off-nadir limits."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from shapely import Geometry

from tgu_orbits.arrays import firsts, merge_spans
from tgu_orbits.outlines import Outlines
from tgu_orbits.sensors import Sensor
from tgu_orbits.sightings import ANY_SUN, Limits, Runs, Sightings
from tgu_orbits.spacecraft import DAY, Integers, Spacecraft, iso
from tgu_orbits.tracks import Tracks

MAX_WINDOW = timedelta(days=62)
SPACECRAFT_DAYS_AT_ONCE = 1000  # about 60 MB of tracks
CACHED_TRACKS = 3
DAYLIGHT = 0.0  # the least elevation of the sun for an optical sensor, unless a search gives its own


@dataclass(frozen=True)
class Search:
    """An area as `areas.parse_area` gives it, a window, and limits that narrow those of the sensors."""

    area: Geometry
    start: datetime
    stop: datetime
    survey_type: str | None = None
    max_off_nadir: float | None = None
    min_sun_elevation: float | None = None
    resolution: float | None = None
    limit: int | None = None  # only the first so many
    max_roll_angle: float | None = None  # of the swath's middle, so ground up to half a swath farther out counts

    def __post_init__(self) -> None:
        if not timedelta(0) < self.stop - self.start <= MAX_WINDOW:
            raise ValueError(f"the window must end after it begins, by at most {MAX_WINDOW.days} days")


class Opportunity(NamedTuple):
    """Times are Unix seconds. One that the window cuts is described by what is left of it."""

    start: int
    norad_id: int
    end: int
    best: int
    off_nadir: float
    sun_elevation: float
    reachable_percent: float

    def as_json(self) -> dict[str, Any]:
        return {
            "spacecraftId": str(self.norad_id),
            "startTime": iso(self.start),
            "endTime": iso(self.end),
            "bestTime": iso(self.best),
            "offNadir": self.off_nadir,
            "sunElevation": self.sun_elevation,
            "reachablePercent": self.reachable_percent,
        }


class Forecaster:
    """A sensor whose spacecraft has no elements finds nothing, and is listed in `without_elements`."""

    def __init__(self, spacecraft: Iterable[Spacecraft], sensors: Iterable[Sensor]) -> None:
        known = {craft.norad_id: craft for craft in spacecraft}
        self.sensors: dict[int, list[Sensor]] = {}
        for sensor in sensors:
            self.sensors.setdefault(sensor.norad_id, []).append(sensor)
        self.without_elements = sorted(self.sensors.keys() - known.keys())
        self.fleet = tuple(known[norad_id] for norad_id in sorted(self.sensors.keys() & known.keys()))
        self._tracks = lru_cache(CACHED_TRACKS)(Tracks)

    def find(self, searches: Sequence[Search]) -> list[list[Opportunity]]:
        """Each search's opportunities in order of start."""
        found: list[list[Opportunity]] = [[] for _ in searches]
        for days, batch in _by_days(searches):
            asked = [searches[index] for index in batch]
            outlines = Outlines([search.area for search in asked])
            size = SPACECRAFT_DAYS_AT_ONCE // len(days)
            for first in range(0, len(self.fleet), size):
                fleet = self.fleet[first : first + size]
                sightings = Sightings(self._tracks(fleet, days), outlines, self._limits(fleet, asked))
                for area, opportunity in _opportunities(sightings, fleet, asked):
                    found[batch[area]].append(opportunity)
        return [sorted(each)[: search.limit] for each, search in zip(found, searches, strict=True)]

    def _limits(self, fleet: Sequence[Spacecraft], searches: Sequence[Search]) -> Limits:
        def wanted(name: str, otherwise: Any) -> Any:
            values = (getattr(search, name) for search in searches)
            return np.array([[otherwise if value is None else value] for value in values])

        carried = [self.sensors[craft.norad_id] for craft in fleet]
        sensors = list(chain.from_iterable(carried))
        kinds = np.array([sensor.survey_type for sensor in sensors])
        min_angle = np.array([sensor.min_off_nadir for sensor in sensors], float)
        max_angle = np.minimum(wanted("max_off_nadir", 90.0), [sensor.max_off_nadir for sensor in sensors])
        half_swaths = [_half_swath(sensor, craft) for craft in fleet for sensor in self.sensors[craft.norad_id]]
        max_angle = np.minimum(max_angle, wanted("max_roll_angle", 90.0) + half_swaths)
        kind = wanted("survey_type", "")
        fit = ((kind == "") | (kind == kinds)) & (max_angle >= min_angle)
        fit &= wanted("resolution", math.inf) >= np.array([sensor.resolution or 0 for sensor in sensors])
        return Limits(
            craft=np.repeat(np.arange(len(fleet)), list(map(len, carried))),
            min_angle=min_angle,
            max_angle=np.where(fit, max_angle, np.nan),
            min_sun=np.where(kinds == "OPTICS", wanted("min_sun_elevation", DAYLIGHT), ANY_SUN),
        )


def _half_swath(sensor: Sensor, craft: Spacecraft) -> float:
    """In degrees, as seen from the perigee, where it is widest."""
    return math.degrees(math.atan2(sensor.swath_km / 2, craft.orbit.altp * craft.orbit.radiusearthkm))


def _by_days(searches: Sequence[Search]) -> list[tuple[range, list[int]]]:
    """Batches of searches that lie near enough in time to share tracks, each with the UTC days that it spans."""
    batches: list[tuple[range, list[int]]] = []
    for index, search in sorted(enumerate(searches), key=lambda item: item[1].start):
        first, stop = int(search.start.timestamp() // DAY), math.ceil(search.stop.timestamp() / DAY)
        if batches and first <= (days := batches[-1][0]).stop and stop - days.start <= MAX_WINDOW.days + 1:
            batches[-1] = (range(days.start, max(days.stop, stop)), [*batches[-1][1], index])
        else:
            batches.append((range(first, stop), [index]))
    return batches


def _opportunities(
    sightings: Sightings, fleet: Sequence[Spacecraft], searches: Sequence[Search]
) -> Iterable[tuple[int, Opportunity]]:
    """Goes through the window a day at a time while that may spare a search with a limit the rest of it."""
    starts = np.array([math.ceil(search.start.timestamp()) for search in searches])
    stops = np.array([math.floor(search.stop.timestamp()) for search in searches])
    limits = np.array([search.limit or np.iinfo(np.int64).max for search in searches])
    stride = np.array([DAY if search.limit else 4 * DAY for search in searches])
    runs, searched_to, unfinished = Runs(*np.empty((4, 0), np.int64)), starts, np.ones(len(searches), bool)
    while unfinished.any():
        until = np.where(unfinished, np.minimum(searched_to + stride, stops), searched_to)
        runs = Runs(*map(np.concatenate, zip(runs, sightings.runs(searched_to, until), strict=True)))
        keys = sightings.outlines.area_of[runs.part] * len(fleet) + sightings.limits.craft[runs.sensor]
        keys, start, end, group = merge_spans(keys, runs.start, runs.end)
        area, craft = np.divmod(keys, len(fleet))
        wanted = _ranks(area, start) < limits[area]
        searched_to = until
        unfinished = np.bincount(area, minlength=len(searches)) < limits
        unfinished[area[wanted & (end == searched_to[area])]] = True
        unfinished &= searched_to < stops
    if not wanted.any():
        return []

    chosen = np.flatnonzero(wanted[group])
    chosen = chosen[np.argsort(group[chosen])]
    runs, group = runs.only(chosen), (np.cumsum(wanted) - 1)[group[chosen]]
    area, craft, start, end = area[wanted], craft[wanted], start[wanted], end[wanted]
    best, angle, sun = sightings.best(runs, group)
    percent = np.maximum(np.round(100 * sightings.shares(runs, group), 1), 0.1)
    # One that holds for a single second still has a length.
    end = np.minimum(np.maximum(end, start + 1), stops[area])
    norad_ids = np.array([each.norad_id for each in fleet])[craft]
    columns = (
        np.minimum(start, end - 1),
        norad_ids,
        end,
        best.round().astype(np.int64),
        angle.round(2),
        sun.round(2),
        percent,
    )
    return zip(area.tolist(), map(Opportunity, *(column.tolist() for column in columns)), strict=True)


def _ranks(area: Integers, start: Integers) -> Integers:
    """Each opportunity's place, by start, among those of its area. The areas are in order."""
    heads, ranks = firsts(area), np.empty_like(area)
    ranks[np.lexsort((start, area))] = np.arange(len(area)) - np.repeat(heads, np.diff(heads, append=len(area)))
    return ranks
