"""What a schedule means for stations and for cover."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from tgu_bridge.chain.antennas import Antennas, to_upload, upload_of
from tgu_bridge.chain.model import Contact, Network, Plan, Spacecraft, Station
from tgu_bridge.chain.timeline import Upload

Span = tuple[datetime, datetime]


class Load(NamedTuple):
    station: str
    antennas: int | None
    """None if it has no limit."""
    contacts: int
    peak: int
    """The most antennas held at once."""
    busy: timedelta
    """The time for which antennas are held, with turnarounds."""


def station_loads(network: Network) -> list[Load]:
    """Of each station that is described or has a contact."""
    by_station: defaultdict[str, list[Contact]] = defaultdict(list, {name: [] for name in network.stations})
    for contact in network.contacts:
        by_station[contact.station].append(contact)
    stations = {name: network.stations.get(name, Station(0)) for name in sorted(by_station)}
    occupancy = Antennas(Network(stations, network.contacts)).occupancy
    return [
        Load(
            name,
            antennas or None,
            len(by_station[name]),
            max(occupancy[name].held),
            sum((end - start + turnaround for _, _, start, end in by_station[name]), timedelta(0)),
        )
        for name, (antennas, turnaround) in stations.items()
    ]


def overbooked(network: Network) -> set[Contact]:
    """The contacts during which their station needs more antennas than it has."""
    occupancy = Antennas(network).occupancy
    return {
        contact
        for contact in network.contacts
        if (station := occupancy.get(contact.station)) and station.peak(*to_upload(contact)[1:]) > station.antennas
    }


def cleared(fleet: Sequence[Spacecraft], network: Network, stations: Collection[str]) -> list[Spacecraft]:
    """Without the stored plans that the database supersedes at once when these stations lose antennas.

    They go in its order: a plan that follows a committed one last, and otherwise the lowest priority and latest first.
    """
    booked = [
        (spacecraft, plan, upload)
        for spacecraft in fleet
        for plan in spacecraft.situation.planned
        if plan.kpp_id in stations and (upload := upload_of(plan))
    ]
    antennas, lost = Antennas(network), set()
    antennas.book(upload for _, _, upload in booked)

    def precedence(item: tuple[Spacecraft, Plan, Upload]) -> tuple[bool, float, int, str]:
        (name, situation, rules), plan, upload = item
        continues = situation.committed_end is not None and situation.committed_end.time == plan.start
        return not continues, -rules.priority, upload.start, name

    for spacecraft, plan, upload in sorted(booked, key=precedence, reverse=True):
        antennas.release([upload])
        if not antennas.book_free([upload]):
            lost.add((spacecraft.id, plan))
    return [
        craft.with_plans([plan for plan in craft.situation.planned if (craft.id, plan) not in lost]) for craft in fleet
    ]


def uncovered(spans: Iterable[Span], cover: Sequence[Span]) -> list[Span]:
    """The parts of the spans that the cover leaves out. Parts that touch are one."""
    parts: list[Span] = []
    for start, end in (part for span in sorted(spans) for part in _outside(span, cover)):
        if parts and start <= parts[-1][1]:
            parts[-1] = parts[-1][0], max(end, parts[-1][1])
        else:
            parts.append((start, end))
    return parts


def _outside(span: Span, cover: Sequence[Span]) -> Iterator[Span]:
    start, end = span
    for covered_from, covered_until in sorted(other for other in cover if other[0] < end and other[1] > start):
        if start < covered_from:
            yield start, covered_from
        start = max(start, covered_until)
    if start < end:
        yield start, end
