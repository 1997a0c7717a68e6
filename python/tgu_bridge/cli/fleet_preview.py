"""What the pods would make of the stored fleet after a change that is only tried."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from tgu_bridge.chain import Contact, Network, Plan, Planner, Schedule, Spacecraft, Station, contacts_of, plan_fleet
from tgu_bridge.chain.effects import Span, cleared, overbooked, uncovered
from tgu_bridge.errors import UserError
from tgu_bridge.wire.fleet_file import USUAL_TURNAROUND
from tgu_bridge.wire.text import shown


class Outage(NamedTuple):
    kpp_id: str
    begins_at: datetime | None
    """None is now."""
    ends_at: datetime


@dataclass(frozen=True)
class Trial:
    settings: Mapping[str, timedelta] = field(default_factory=dict)
    """By their names in the database."""
    outages: Sequence[Outage] = ()
    antennas: Mapping[str, int] = field(default_factory=dict)

    def applied_to(self, network: Network, fleet: Sequence[Spacecraft]) -> Network:
        """The network with the trial's antennas. A station that the fleet does not know is refused as a slip."""
        known = {*network.stations, *(window.station for craft in fleet for window in craft.situation.passes)}
        for name in [*self.antennas, *(outage.kpp_id for outage in self.outages)]:
            if name not in known:
                raise UserError(f"there is no station {shown(name)}; the stations are {shown(sorted(known))}")
        changed = {
            name: network.stations.get(name, Station(antennas, USUAL_TURNAROUND))._replace(antennas=antennas)
            for name, antennas in self.antennas.items()
        }
        return Network({**network.stations, **changed}, network.contacts)


class Gap(NamedTuple):
    spacecraft_id: str
    start: datetime
    end: datetime


class Hit(NamedTuple):
    """A committed plan that stands, although it could not be uploaded as it is."""

    plan_id: str
    status: str
    contact: Contact
    trouble: str


@dataclass(frozen=True)
class Preview:
    fleet: list[Spacecraft]
    """With the stored plans."""
    network: Network
    schedule: Schedule
    before: Network
    """The stored stations, with all the stored contacts."""
    gaps_opened: list[Gap]
    gaps_closed: list[Gap]
    hits: list[Hit]


def preview(trial: Trial) -> Preview:
    # Imported here so that planning a file need not load the database driver.
    from tgu_bridge.db.connection import Row, as_jsonb
    from tgu_bridge.db.session import Session, in_session
    from tgu_bridge.pod.planning_inputs import read_fleet

    tried = {"settings": dict(trial.settings), "outages": [outage._asdict() for outage in trial.outages]}

    async def read(session: Session) -> tuple[list[Row], list[Row], list[Row]]:
        today = await session.call("tgu.fleet_inputs")
        if not today:
            raise UserError("no spacecraft is active, so there is nothing to plan")
        for station, start, end in trial.outages:
            if end <= max(start or today[0].now, today[0].now):
                raise UserError(f"--outage: that of {shown(station)} must end after it begins, and in the future")
        then = await session.call("tgu.fleet_inputs", None, as_jsonb(tried)) if any(tried.values()) else today
        return today, then, await session.call("tgu.committed_plans", as_jsonb(tried))

    rows_today, rows_then, committed = in_session(read)
    fleet, stored_network = read_fleet(rows_then)
    today = {craft.id: craft for craft in (fleet if rows_today is rows_then else read_fleet(rows_today)[0])}
    network = trial.applied_to(stored_network, list(today.values()))
    stored = {craft.id: list(craft.situation.planned) for craft in fleet}
    touched = {craft.id for craft in fleet if trial.settings or _is_touched(craft, today.get(craft.id), trial)}
    schedule = replanned(cleared(fleet, network, trial.antennas), network, touched)

    standing: defaultdict[str, list[Span]] = defaultdict(list)
    crowded, hits = overbooked(network), []
    for row in committed:
        standing[row.spacecraft_id].append((row.start_time, row.end_time))
        contact = Contact(row.spacecraft_id, row.kpp_id, row.contact_start, row.contact_end)
        if trouble := row.trouble or (contact in crowded and "the station has too few antennas"):
            hits.append(Hit(str(row.plan_id), row.status, contact, trouble))
    opened, closed = [], []
    for name, _, rules in fleet:
        old, new = ([*standing[name], *_spans(chains[name])] for chains in (stored, schedule.chains))
        # A chain ends up to a target before its last pass, so a shorter loss at its end is no gap.
        opened += [Gap(name, *s) for s in uncovered(old, new) if _is_inside(s, new) or s[1] - s[0] >= rules.target]
        closed += [Gap(name, *s) for s in uncovered(new, old) if _is_inside(s, old)]
    before = Network(stored_network.stations, [*stored_network.contacts, *contacts_of(stored)])
    return Preview(fleet, network, schedule, before, opened, closed, hits)


def replanned(fleet: Sequence[Spacecraft], network: Network, touched: Collection[str]) -> Schedule:
    """As the pods do it: a rebuild of each spacecraft that the change touches, and then the fleet job."""
    stored = contacts_of({craft.id: craft.situation.planned for craft in fleet})
    planner = Planner(Network(network.stations, [*network.contacts, *stored]))
    rebuilt = [craft.with_plans(planner.chain(craft)) if craft.id in touched else craft for craft in fleet]
    return plan_fleet(rebuilt, network)


def _is_touched(then: Spacecraft, today: Spacecraft | None, trial: Trial) -> bool:
    passes = then.situation.passes
    return not today or set(passes) != set(today.situation.passes) or any(p.station in trial.antennas for p in passes)


def _spans(plans: Sequence[Plan]) -> list[Span]:
    return [(plan.start, plan.end) for plan in plans]


def _is_inside(span: Span, cover: Sequence[Span]) -> bool:
    return any(start >= span[1] for start, _ in cover)
