"""What the chain calculation takes and gives. Every time is an aware datetime, except inside `Passes`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from tgu_bridge.chain.moments import Moments, to_moment, to_times
from tgu_bridge.errors import UserError


class Pass(NamedTuple):
    """A window in which a station sees the spacecraft."""

    station: str
    start: datetime
    end: datetime


class Passes:
    """Passes in order of start and station, packed in columns: a fleet's refresh carries millions of them."""

    def __init__(self, stations: list[str], starts: Moments, ends: Moments) -> None:
        self.stations, self.starts, self.ends = stations, starts, ends

    @classmethod
    def of(cls, passes: Iterable[Pass]) -> "Passes":
        """From passes in any order."""
        if isinstance(passes, Passes):
            return passes
        windows = sorted((to_moment(start), station, to_moment(end)) for station, start, end in passes)
        starts, ends = (np.array([window[column] for window in windows], np.int64) for column in (0, 2))
        return cls([station for _, station, _ in windows], starts, ends)

    def __len__(self) -> int:
        return len(self.stations)

    def __iter__(self) -> Iterator[Pass]:
        return map(Pass, self.stations, to_times(self.starts), to_times(self.ends))


class Boundary(NamedTuple):
    """Where a committed plan ends or starts. The end of an adopted plan may have no station."""

    time: datetime
    station: str | None
    uploaded_by: datetime | None = None
    """When the contact of the plan that ends here is over. The next plan is not uploaded ahead of that."""


class Hole(NamedTuple):
    """Time to plan before a committed plan. With no committed plan before it, it has no start."""

    start: Boundary | None
    end: Boundary


@dataclass(frozen=True, slots=True)
class Plan:
    """A plan stays the same plan when only its contact changes. Each calculated plan has a contact."""

    start: datetime
    end: datetime
    kpp_id: str
    end_kpp_id: str
    contact_start: datetime | None = field(default=None, compare=False)
    contact_end: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Rules:
    """One spacecraft's rules."""

    target: timedelta = timedelta(hours=6)
    delta: timedelta = timedelta(hours=1)
    lead: timedelta = timedelta(minutes=5)
    tolerance: timedelta = timedelta(seconds=30)
    max_contact: timedelta = timedelta(minutes=15)
    max_upload_ahead: timedelta = timedelta(0)
    priority: float = 1

    def __post_init__(self) -> None:
        if min(self.delta, self.lead, self.tolerance, self.max_upload_ahead) < timedelta(0):
            raise UserError(
                "the delta, the lead, the drift tolerance and the time to upload ahead must not be negative"
            )
        if self.delta >= self.target:
            raise UserError(f"the delta ({self.delta}) must be less than the target ({self.target})")
        if self.max_contact <= timedelta(0) or self.priority <= 0:
            raise UserError("the longest contact and the priority must be above zero")


@dataclass(frozen=True)
class Situation:
    """One spacecraft at one moment."""

    now: datetime
    passes: Passes | Sequence[Pass]
    """Its usable passes."""
    planned: Sequence[Plan] = ()
    """The stored future PLANNED plans."""
    reopened: Plan | None = None
    """The one of them that was issued before and came back."""
    committed_end: Boundary | None = None
    """Where the latest committed plan ends."""
    spent_starts: Sequence[datetime] = ()
    """The starts of EXPIRED and REJECTED plans."""
    holes: Sequence[Hole] = ()
    """In order, and all before `committed_end`."""
    spent_kpp_ids: Sequence[str] = ()
    """The station of each spent start. Another station may still upload a plan for that start ahead of time."""


class Spacecraft(NamedTuple):
    id: str
    situation: Situation
    rules: Rules = Rules()

    def with_plans(self, plans: Sequence[Plan]) -> "Spacecraft":
        """As it is once these plans are stored."""
        reopened = self.situation.reopened if self.situation.reopened in plans else None
        return self._replace(situation=replace(self.situation, planned=plans, reopened=reopened))


class Station(NamedTuple):
    antennas: int
    turnaround: timedelta = timedelta(0)


class Contact(NamedTuple):
    """Holds an antenna from its start until the station's turnaround after its end."""

    spacecraft_id: str
    station: str
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Network:
    """The ground stations that the fleet shares."""

    stations: Mapping[str, Station] = field(default_factory=dict)
    """Those that are described. Any other has no limit."""
    contacts: Sequence[Contact] = ()
    """Those that the calculation cannot move."""


NO_LIMITS = Network()


def contacts_of(chains: Mapping[str, Iterable[Plan]]) -> list[Contact]:
    """Of the plans of each spacecraft id."""
    return [
        Contact(name, plan.kpp_id, plan.contact_start, plan.contact_end)
        for name, plans in chains.items()
        for plan in plans
        if plan.contact_start and plan.contact_end
    ]


@dataclass(frozen=True)
class Schedule:
    """A fleet's chains. Scores are sums of priority times squared hours."""

    chains: Mapping[str, list[Plan]]
    """By spacecraft id."""
    score: float
    bound: float
    """No schedule scores less."""
