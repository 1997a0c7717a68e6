"""What a demo is about: its spacecraft, its stations and its days."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from tgu_bridge.errors import UserError
from tgu_orbits.elements import read_elements
from tgu_orbits.spacecraft import Spacecraft
from tgu_orbits.stations import Station, read_stations
from tgu_sandbox.constellation import STATIONS, constellation, instrument

DEFAULT_FLEET_SIZE = 6
MAX_IMAGERS = 24  # of a larger fleet the rest only get plans
LOW_ORBIT_MINUTES = 128
SPACECRAFT_PER_ANTENNA = 10  # which keeps it busy about a third of the time
MAX_ANTENNAS = 1000
TURNAROUND = timedelta(minutes=2)


@dataclass(frozen=True)
class Scenario:
    spacecraft: Sequence[Spacecraft]
    stations: Sequence[Station]
    start: datetime
    end: datetime
    antennas: int  # of each station; with 0 the stations are not described, and have no limit

    @property
    def imagers(self) -> list[Spacecraft]:
        """Element files name no sensor, so their spacecraft are lent those of the built-in constellation."""
        low = [craft for craft in self.spacecraft if math.tau / craft.orbit.no_kozai < LOW_ORBIT_MINUTES]
        return [
            replace(craft, survey_type=instrument(index).survey_type, swath_km=instrument(index).swath_km)
            for index, craft in enumerate(low[:MAX_IMAGERS])
        ]


def make_scenario(
    size: int | None, days: float, elements: Path | None, stations: Path | None, antennas: int | None = None
) -> Scenario:
    fleet = read_elements(elements)[:size] if elements else constellation(size or DEFAULT_FLEET_SIZE)
    if size and len(fleet) < size:
        raise UserError(f"--spacecraft is {size}, but {elements} holds only {len(fleet)}")
    # The median, because a catalogue holds a few element sets that are months old or dated ahead.
    start = statistics.median_high(craft.epoch for craft in fleet).replace(minute=0, second=0, microsecond=0)
    sites = read_stations(stations) if stations else STATIONS
    if antennas is None:
        antennas = min(math.ceil(len(fleet) / SPACECRAFT_PER_ANTENNA / len(sites)), MAX_ANTENNAS)
    return Scenario(fleet, sites, start, start + timedelta(days), antennas)
