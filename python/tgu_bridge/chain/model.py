"""What the chain calculation takes and gives. Every time is an aware datetime."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import repeat
from typing import NamedTuple

from tgu_bridge.errors import UserError


class Pass(NamedTuple):
    """A window in which a station sees the spacecraft."""

    station: str
    start: datetime
    end: datetime


def as_passes(rows: Iterable[tuple[str, datetime, datetime]]) -> list[Pass]:
    """Three times as fast as calling Pass, which a fleet's refresh would do millions of times."""
    return list(map(tuple.__new__, repeat(Pass), rows))


class Boundary(NamedTuple):
    """Where one plan ends and the next is uploaded. The end of an adopted plan may have no station."""

    time: datetime
    station: str | None


class Plan(NamedTuple):
    start: datetime
    end: datetime
    kpp_id: str
    end_kpp_id: str


@dataclass(frozen=True)
class Rules:
    target: timedelta = timedelta(hours=6)
    delta: timedelta = timedelta(hours=1)
    lead: timedelta = timedelta(minutes=5)
    tolerance: timedelta = timedelta(seconds=30)

    def __post_init__(self) -> None:
        if min(self.delta, self.lead, self.tolerance) < timedelta(0):
            raise UserError("the delta, the lead and the drift tolerance must not be negative")
        if self.delta >= self.target:
            raise UserError(f"the delta ({self.delta}) must be less than the target ({self.target})")


@dataclass(frozen=True)
class Situation:
    """One spacecraft at one moment."""

    now: datetime
    passes: Sequence[Pass]
    planned: Sequence[Plan] = ()
    """The stored future PLANNED plans."""
    reopened: Plan | None = None
    """The one of them that was issued before and came back."""
    committed_end: Boundary | None = None
    """Where the latest committed plan ends."""
    spent_starts: Sequence[datetime] = ()
    """The starts of EXPIRED and REJECTED plans."""
