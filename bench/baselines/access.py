"""Passes and opportunities by lox-space and brahe. Both run on every core, and download nothing.

Each function returns the seconds from TLE lines to the library's own results, and then those as plain windows.
"""

from collections.abc import Sequence
from datetime import datetime
from time import perf_counter
from typing import NamedTuple

import brahe
import lox_space as lox

from tgu_orbits.stations import Station

Tle = tuple[str, str]
Ring = list[tuple[float, float]]
TOLERANCE_SECONDS = 0.5  # ours are whole seconds, so brahe need not refine further


class Window(NamedTuple):
    craft: int
    place: int
    start: float  # seconds from the start of the search
    end: float


Timed = tuple[float, list[Window]]


def lox_passes(
    fleet: Sequence[Tle],
    stations: Sequence[Station],
    start: datetime,
    stop: datetime,
    step: float,
) -> Timed:
    began = perf_counter()
    sites = [
        lox.GroundStation(
            str(index),
            lox.EllipsoidLocation("IAU_EARTH", each.longitude * lox.deg, each.latitude * lox.deg, 0 * lox.km),
            min_elevation=each.mask * lox.deg,
        )
        for index, each in enumerate(stations)
    ]
    spacecraft = [lox.Spacecraft(str(index), lox.SGP4(list(tle))) for index, tle in enumerate(fleet)]
    scenario = lox.Scenario(_lox_time(start), _lox_time(stop), spacecraft, sites)
    found = lox.VisibilityAnalysis(scenario, step=step * lox.seconds).compute().all_intervals()
    seconds = perf_counter() - began
    return seconds, [
        _lox_window(craft, site, each, scenario) for (site, craft), intervals in found.items() for each in intervals
    ]


def lox_opportunities(
    fleet: Sequence[Tle], areas: Sequence[Ring], off_nadir: float, start: datetime, stop: datetime, step: float
) -> Timed:
    began = perf_counter()
    payload = lox.OpticalPayload.off_nadir(0.001 * lox.km, off_nadir * lox.deg)
    spacecraft = [
        lox.Spacecraft(str(index), lox.SGP4(list(tle)), optical_payload=payload) for index, tle in enumerate(fleet)
    ]
    scenario = lox.Scenario(_lox_time(start), _lox_time(stop), spacecraft)
    outlines = [(str(index), lox.Aoi(ring)) for index, ring in enumerate(areas)]
    found = lox.OpticalAccessAnalysis(scenario, outlines, step=step * lox.seconds).compute().all_windows()
    seconds = perf_counter() - began
    return seconds, [
        _lox_window(craft, area, each.interval(), scenario)
        for (craft, area), windows in found.items()
        for each in windows
    ]


def _lox_time(time: datetime) -> lox.Time:
    return lox.UTC(*time.timetuple()[:6]).to_scale("TAI")


def _lox_window(craft: str, place: str, interval: lox.Interval, scenario: lox.Scenario) -> Window:
    times = (interval.start(), interval.end())
    return Window(int(craft), int(place), *((time - scenario.start()).to_seconds() for time in times))


def brahe_passes(
    fleet: Sequence[Tle], stations: Sequence[Station], start: datetime, stop: datetime, step: float
) -> Timed:
    [mask] = {each.mask for each in stations}
    places = [brahe.PointLocation(each.longitude, each.latitude) for each in stations]
    return _brahe(fleet, places, brahe.ElevationConstraint(mask), start, stop, step)


def brahe_opportunities(
    fleet: Sequence[Tle], areas: Sequence[Ring], off_nadir: float, start: datetime, stop: datetime, step: float
) -> Timed:
    places = [brahe.PolygonLocation([[*corner, 0.0] for corner in ring]) for ring in areas]
    # Without the horizon it would also see through the Earth.
    limits = [brahe.ElevationConstraint(0.0), brahe.OffNadirConstraint(None, off_nadir)]
    return _brahe(fleet, places, brahe.ConstraintAll(limits), start, stop, step)


def _brahe(
    fleet: Sequence[Tle], places: list, constraint: object, start: datetime, stop: datetime, step: float
) -> Timed:
    brahe.set_global_eop_provider(brahe.StaticEOPProvider.from_zero())
    first, last = (brahe.Epoch(*time.timetuple()[:5], 0.0) for time in (start, stop))
    # After a window it skips three quarters of an orbit.
    config = brahe.AccessSearchConfig(initial_time_step=step, adaptive_step=True, time_tolerance=TOLERANCE_SECONDS)
    began = perf_counter()
    spacecraft = [brahe.SGPPropagator.from_tle(*tle).with_id(index) for index, tle in enumerate(fleet)]
    places = [place.with_id(index) for index, place in enumerate(places)]
    found = brahe.location_accesses(places, spacecraft, first, last, constraint, config=config)
    seconds = perf_counter() - began
    return seconds, [
        Window(each.satellite_id, each.location_id, each.start - first, each.end - first) for each in found
    ]
