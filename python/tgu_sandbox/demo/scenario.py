"""What a demo is about: its spacecraft, its stations and its days."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from tgu_bridge.errors import UserError
from tgu_orbits.elements import read_elements
from tgu_orbits.spacecraft import Spacecraft
from tgu_orbits.stations import Station, read_stations
from tgu_sandbox.constellation import STATIONS, constellation

DEFAULT_FLEET_SIZE = 6


@dataclass(frozen=True)
class Scenario:
    spacecraft: Sequence[Spacecraft]
    stations: Sequence[Station]
    start: datetime
    end: datetime


def make_scenario(size: int | None, days: float, elements: Path | None, stations: Path | None) -> Scenario:
    fleet = read_elements(elements)[:size] if elements else constellation(size or DEFAULT_FLEET_SIZE)
    if size and len(fleet) < size:
        raise UserError(f"--spacecraft is {size}, but {elements} holds only {len(fleet)}")
    # The median, because a catalogue holds a few element sets that are months old or dated ahead.
    start = statistics.median_high(craft.epoch for craft in fleet).replace(minute=0, second=0, microsecond=0)
    return Scenario(fleet, read_stations(stations) if stations else STATIONS, start, start + timedelta(days))
