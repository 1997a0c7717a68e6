"""One run of plans to choose: a hole between committed plans, or all that follows the last of them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tgu_bridge.chain.antennas import Antennas, upload_of
from tgu_bridge.chain.candidates import Candidates, Limits, Link, to_link
from tgu_bridge.chain.choice import Terms, best_path, first_stop
from tgu_bridge.chain.model import Plan, Rules, Situation
from tgu_bridge.chain.moments import HOUR, to_moment, to_time
from tgu_bridge.chain.timeline import Point, Timeline, Upload

# Where antennas are shared, a stored plan gives way only to a gain of this many squared hours. The figures are for a
# six-hour target, and scale with its square.
GAIN_TO_MOVE = 0.05
GAIN_TO_MOVE_SOON = 1.0
SOON = 13 * HOUR
"""Providers and operators already count on the plans of the next twelve hours."""


class Step(NamedTuple):
    """A plan on the timeline."""

    start: int
    end: int
    upload: Upload
    end_station: str

    @property
    def link(self) -> Link:
        return (self.start, self.upload.station), (self.end, self.end_station)

    def plan(self) -> Plan:
        start, (station, contact_start, contact_end) = to_time(self.start), self.upload
        uploaded_from = start if contact_start == self.start else to_time(contact_start)
        return Plan(start, to_time(self.end), station, self.end_station, uploaded_from, to_time(contact_end))


def stretches_of(situation: Situation, rules: Rules, timeline: Timeline) -> list["Stretch"]:
    """The spacecraft's holes in order, and then its open end."""
    reopened = to_link(situation.reopened) if situation.reopened else None
    plans = {to_link(plan): plan for plan in filter(None, (situation.reopened, *situation.planned))}
    contacts = {link[0]: upload for link, plan in plans.items() if (upload := upload_of(plan))}
    remaining, stretches = sorted(plans), []
    for after, until in [*situation.holes, (situation.committed_end, None)]:
        stored = [link for link in remaining if until is None or link[0][0] < to_moment(until.time)]
        remaining = remaining[len(stored) :]
        limits = Limits(situation, rules, after, until)
        stretches.append(Stretch(timeline, limits, stored, contacts, reopened if reopened in stored else None))
    return stretches


class Stretch:
    """First `claim` books the contacts that it cannot do without. Then `choose` picks the rest, as often as needed.

    Costs are in squared microseconds.
    """

    def __init__(
        self,
        timeline: Timeline,
        limits: Limits,
        stored: Sequence[Link],
        contacts: Mapping[Point, Upload],
        reopened: Link | None,
    ) -> None:
        self.timeline, self.limits, self.stored, self._contacts = timeline, limits, stored, contacts
        self._gather(reopened)
        self.claimed: dict[int, Upload] = {}
        """By the start of the plan."""
        self.start: int | None = None
        """Where the chain starts, after a reopened plan. If None, wherever it scores best."""

    def _gather(self, reopened: Link | None) -> None:
        self.candidates = Candidates(self.timeline, self.limits, self.stored, self._contacts, reopened)
        self.moments = sorted(self.candidates.stations)
        self.stop = len(self.moments) - 1
        """The chain ends at its first boundary from this index on. That boundary needs no antenna."""
        if not self.limits.until:
            self.stop = first_stop(self.moments, self.limits.target, self.limits.delta)

    def with_stored(self, steps: Sequence[Step]) -> "Stretch":
        """What the next rebuild will see once these plans are stored."""
        contacts = {step.link[0]: step.upload for step in steps}
        return Stretch(self.timeline, self.limits, [step.link for step in steps], contacts, self.candidates.reopened)

    def _uploads_at(self, moment: int) -> list[Upload]:
        return self.candidates.uploads(moment, self.candidates.stations[moment])

    @cached_property
    def offers(self) -> dict[int, list[Upload]]:
        """The contacts for each boundary that may start a plan and is not claimed."""
        first = 0 if self.start is None else bisect_right(self.moments, self.start)
        return {moment: self._uploads_at(moment) for moment in self.moments[first : self.stop]}

    def free_offers(self, antennas: Antennas) -> dict[int, list[Upload]]:
        is_free = antennas.is_free
        return {moment: free for moment, uploads in self.offers.items() if (free := list(filter(is_free, uploads)))}

    def has_choice(self, antennas: Antennas) -> bool:
        return any(antennas.is_free(upload) for uploads in self.offers.values() for upload in uploads)

    def stored_offers(self) -> list[Upload]:
        """The contacts of the stored plans, as they are offered now."""
        return [
            upload
            for (start, station), _ in self.stored
            for upload in self.offers.get(start, ())
            if upload.station == station
        ]

    @cached_property
    def gains_to_move(self) -> dict[Link, int]:
        """What must be gained for each stored plan to give way."""
        scale = self.limits.target**2 // 36 if self.timeline.shares_antennas else 0
        # A new spacecraft's chain is what its rebuild found left over, and the fleet job must be free to improve it.
        is_new = self.limits.committed_end is None and not self.limits.until
        soon = self.limits.now + (0 if is_new else SOON)
        return {link: int(scale * (GAIN_TO_MOVE_SOON if link[0][0] < soon else GAIN_TO_MOVE)) for link in self.stored}

    def holds_first_contact(self) -> bool:
        """Whether `claim` asks for a contact that a stored plan has already."""
        first = min(self.candidates.stations.items(), default=None)
        return bool(self.candidates.reopened) or first in self._contacts

    def claim(self, antennas: Antennas) -> None:
        """Books the contacts of a reopened plan and of the plan that avoids a gap, if they are free."""
        if (reopened := self.candidates.reopened) and not self._claim_reopened(reopened, antennas):
            self._gather(None)
        if self.candidates.reopened or not self.moments:
            return
        if self.limits.until or not self.timeline.shares_antennas:
            wanted = self.moments  # a hole is covered from its first free contact, however short that leaves the plan
        else:
            wanted = self.moments[:1] if self.candidates.first else []
        self.start = next((moment for moment in wanted if self._claim_boundary(moment, antennas)), None)

    def _claim_reopened(self, reopened: Link, antennas: Antennas) -> bool:
        start, (end, _) = reopened
        if self._claim(start[0], self.candidates.uploads(*start)[:1], antennas) and self._claim_boundary(end, antennas):
            self.start = end
            return True
        antennas.release(self.claimed.values())
        self.claimed.clear()
        return False

    def _claim_boundary(self, moment: int, antennas: Antennas) -> bool:
        return moment >= self.moments[self.stop] or self._claim(moment, self._uploads_at(moment), antennas)

    def _claim(self, moment: int, uploads: list[Upload], antennas: Antennas) -> bool:
        if upload := next(filter(antennas.is_free, uploads), None):
            antennas.book([upload])
            self.claimed[moment] = upload
        return upload is not None

    def unclaimed(self, steps: Sequence[Step]) -> list[Upload]:
        return [step.upload for step in steps if step.start not in self.claimed]

    def book_best(self, antennas: Antennas, tolls: Mapping[Upload, int] | None = None) -> list[Step]:
        """Chooses the best chain among the free contacts, and books it."""
        if not self.timeline.shares_antennas:
            path = best_path(self.moments, self.limits.target, self.limits.delta, self._keepable(), Terms(self.stop))
            return self.steps(path, {moment: self._uploads_at(moment)[0] for moment in path[1:-1]})
        offers = self.free_offers(antennas)
        steps = self.choose(offers, tolls)
        if antennas.try_book(self.unclaimed(steps)) is not None:
            # Plans shorter than a contact are in each other's way. Dropping one need not be best, so the stored
            # chain gets a second chance.
            stored = {upload.start: [upload] for upload in self.stored_offers() if antennas.is_free(upload)}
            steps = min((self._without_clashes(choice, antennas) for choice in (stored, offers)), key=self.cost)
            antennas.book(self.unclaimed(steps))
        return steps

    def _without_clashes(self, offers: dict[int, list[Upload]], antennas: Antennas) -> list[Step]:
        while clash := antennas.first_refused(self.unclaimed(steps := self.choose(offers))):
            offers[clash.start].remove(clash)
            if not offers[clash.start]:
                del offers[clash.start]
        return steps

    def choose(
        self, offers: Mapping[int, Sequence[Upload]], tolls: Mapping[Upload, int] | None = None, *, keep: bool = True
    ) -> list[Step]:
        """The best chain on these contacts, each of which costs its toll. `keep` favours the stored plans."""
        picked = {self.start: self.claimed[self.start]} if self.start in self.claimed else {}
        for moment, uploads in offers.items():
            picked[moment] = min(uploads, key=tolls.__getitem__) if tolls and len(uploads) > 1 else uploads[0]
        ends = [moment for moment in self.moments[self.stop :] if self.start is None or moment >= self.start]
        terms = Terms(
            stop=len(picked),
            tolls=[tolls.get(upload, 0) for upload in picked.values()] if tolls else (),
            late_after=self.moments[0] if self.start is None and self.moments else None,
        )
        stored = self._keepable(picked) if keep else {}
        return self.steps(best_path([*picked, *ends], self.limits.target, self.limits.delta, stored, terms), picked)

    def _keepable(self, picked: Mapping[int, Upload] | None = None) -> dict[tuple[int, int], int]:
        stations = self.candidates.stations
        if picked is not None:
            stations = dict.fromkeys(self.moments[self.stop :], "") | {at: up.station for at, up in picked.items()}
        return {
            (start, end): gain
            for ((start, station), (end, _)), gain in self.gains_to_move.items()
            if stations.get(start) == station and end in stations
        }

    def steps(self, path: Sequence[int], uploads: Mapping[int, Upload]) -> list[Step]:
        """The plans between these boundaries, after a reopened one."""
        if self.candidates.reopened:
            path = [self.candidates.reopened[0][0], *path]
        chosen = [self.claimed.get(moment) or uploads[moment] for moment in path[:-1]]
        stations = [upload.station for upload in chosen[1:]] + [self.candidates.stations[end] for end in path[-1:]]
        return list(map(Step, path, path[1:], chosen, stations))

    def score(self, steps: Sequence[Step]) -> int:
        """The squares of the times outside the band, and of the time by which the chain starts late."""
        target, delta = self.limits.target, self.limits.delta
        outside = sum(max(abs(step.end - step.start - target) - delta, 0) ** 2 for step in steps)
        if self.candidates.reopened or not self.moments:
            return outside
        return outside + ((steps[0].start if steps else self.moments[self.stop]) - self.moments[0]) ** 2

    def cost(self, steps: Sequence[Step]) -> int:
        """The score, and what it takes to move the stored plans that these lack."""
        kept = {(step.link[0], step.end) for step in steps}
        lost = sum(gain for (start, (end, _)), gain in self.gains_to_move.items() if (start, end) not in kept)
        return self.score(steps) + lost
