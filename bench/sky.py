"""The spacecraft and stations of a report: the user's files, or the built-in ones."""

from datetime import datetime
from statistics import median_low
from typing import NamedTuple

from bench.lab import Lab
from tgu_orbits.elements import read_elements
from tgu_orbits.spacecraft import Spacecraft
from tgu_orbits.stations import Station, read_stations
from tgu_sandbox.constellation import STATIONS, constellation

BUILT_IN_SPACECRAFT = 100


class Sky(NamedTuple):
    spacecraft: list[Spacecraft]
    stations: list[Station]
    epoch: datetime


def read_sky(lab: Lab) -> Sky:
    """A smaller scale takes spacecraft from all through the file."""
    elements, stations = lab.options.elements, lab.options.stations
    fleet = read_elements(elements) if elements else constellation(BUILT_IN_SPACECRAFT)
    epoch = median_low(craft.epoch for craft in fleet).replace(minute=0, second=0, microsecond=0)
    size = lab.size(len(fleet))
    chosen = [fleet[place * len(fleet) // size] for place in range(size)]
    return Sky(chosen, read_stations(stations) if stations else list(STATIONS), epoch)
