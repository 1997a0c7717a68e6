"""Three real pods fly 60 spacecraft over four described stations for three simulated days, and then again without the
fleet job, which leaves each spacecraft to be planned after another.

The services and the clock are the demo's, with the default settings and 12% of attempts rejected. The first station has
two antennas and the others one. Passes are read every three hours, each time up to 5 s from their true times. At hour
30 the first station fails for four hours without notice, and the accepted plans that this hits are withdrawn.
Issuing is turned on once the fleet is planned, as at a cut-over. A third run has it on from the first second.

Score: over the accepted plans, the squared hours outside the band, plus the squared hours of each gap and of each first
plan's delay past its spacecraft's first pass. Overbookings: in a replay of every transaction, and among the contacts
that the gateway was told of and accepted. Drift: a second refresh and fleet job with the clock standing, four times.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import click

from bench.lab import Lab
from bench.rounds import check
from bench.sky import Sky, read_sky
from tgu_bridge.chain import Rules, Station
from tgu_orbits.spacecraft import Spacecraft
from tgu_sandbox import contact_log
from tgu_sandbox.demo.scenario import TURNAROUND, Scenario
from tgu_sandbox.demo.simulation import Simulation
from tgu_sandbox.demo.summary import broken_guarantees
from tgu_sandbox.demo.world import Session, World, start_world
from tgu_sandbox.processes import exit_on_termination

PODS = 3
SPACECRAFT = 60
ANTENNAS = (2, 1, 1, 1)
HOUR = timedelta(hours=1)
HOURS = 72
REFRESH_EVERY = 3
OUTAGE = range(30, 34)
DRIFT_AT = (12, 24, 48, 60)
RULES = Rules()

WITHOUT_FLEET_JOB = "create or replace function tgu.replan_fleet(p_reason text) returns void language sql as ''"
FIRST_PASSES = "select spacecraft_id, min(start_time) from tgu.passes where start_time > %s group by 1"
WITHDRAW = """select tgu.withdraw_plan(p.plan_id, 'the station is out')
    from core.flag f join tgu.planned_plan p on p.plan_id::text = f.subject
    where f.kind = 'OUTAGE_HITS_PLAN' and p.status = 'ACCEPTED'"""
FLOWN = "select spacecraft_id, start_time, end_time from tgu.planned_plan where status = 'ACCEPTED' order by start_time"
SUPERSEDED = """select c.changed_at, p.plan_id, p.start_time, c.cause
    from tgu.status_change c join tgu.planned_plan p using (plan_id) where c.to_status = 'SUPERSEDED'"""


class PlansOnly(Scenario):
    @property
    def imagers(self) -> list[Spacecraft]:
        return []


@dataclass
class Record:
    """What one run leaves to be scored."""

    start: datetime
    first_passes: dict[str, datetime] = field(default_factory=dict)
    flown: list[tuple[str, datetime, datetime]] = field(default_factory=list)
    superseded: list[tuple[datetime, object, datetime, str]] = field(default_factory=list)
    gaps_shown: set[tuple[str, datetime]] = field(default_factory=set)
    drift: list[tuple[int, int]] = field(default_factory=list)
    """For each trial, the plans superseded and those that were stored."""
    overbookings: list[str] = field(default_factory=list)
    rejected: int = 0


class Flight(Simulation):
    patience_seconds = 900

    def __init__(self, world: World, stations: dict[str, Station]) -> None:
        super().__init__(world)
        self.db, self.record, self.refreshes = world.db, Record(world.scenario.start), 0
        self.stations = stations

    def follow_the_clock(self) -> datetime:
        return self.db.now()

    def fly(self) -> Record:
        start = self.record.start
        self.settle()
        self.db.run("update tgu.settings set issuing_enabled = true")
        self.record.first_passes = dict(self.db.rows(FIRST_PASSES, start + RULES.lead))
        for hour in range(REFRESH_EVERY, HOURS + 1, REFRESH_EVERY):
            self.run_until(start + hour * HOUR, self.note_gaps)
            self.refresh()
            if hour in DRIFT_AT:
                self.try_drift()
            if hour == OUTAGE.start:
                self.lose_station(start + OUTAGE.stop * HOUR)
            click.echo(f"hour {hour}: {self.count('ACCEPTED')} plans accepted")
        return self.finish()

    def settle(self) -> None:
        self.run_until(self.db.now(), self.note_gaps)

    def note_gaps(self, _: datetime) -> None:
        self.record.gaps_shown.update(map(tuple, self.db.rows("select spacecraft_id, start_time from tgu.gaps")))

    def count(self, status: str) -> int:
        return int(
            self.db.value("select count(*) from tgu.status_change where to_status = %s and attempt_no is null", status)
        )

    def refresh(self) -> None:
        self.refreshes += 1
        self.world.ballistics.update_orbits(seed=self.refreshes)
        self.db.run("select ops.refresh_fleet()")
        self.settle()

    def try_drift(self) -> None:
        stored = self.db.value("select count(*) from tgu.planned_plan where status = 'PLANNED'")
        before = self.count("SUPERSEDED")
        self.refresh()
        self.db.run("select tgu.replan_fleet('BENCH')")
        self.settle()
        self.record.drift.append((self.count("SUPERSEDED") - before, stored))

    def lose_station(self, until: datetime) -> None:
        self.db.run("select tgu.declare_outage(%s, null, %s, 'iced up')", next(iter(self.stations)), until)
        self.settle()
        self.db.run(WITHDRAW)
        self.settle()

    def finish(self) -> Record:
        record, gateway = self.record, self.world.gateway
        check("broken guarantees", len(broken_guarantees(self.world)), 0)
        record.flown, record.superseded = (list(map(tuple, self.db.rows(query))) for query in (FLOWN, SUPERSEDED))
        record.overbookings = list(contact_log.overbookings(self.db.rows(contact_log.READ), self.stations))
        accepted = [each.variables for each in gateway.instances if each.decision["decision"] == "ACCEPTED"]
        record.rejected = len(gateway.instances) - len(accepted)
        record.overbookings += contact_log.overbooked_uploads(accepted, self.stations)
        return record


def fly(sky: Sky, *, with_fleet_job: bool = True, issues_at_once: bool = False) -> Record:
    size = min(len(sky.spacecraft), SPACECRAFT)
    fleet = [sky.spacecraft[place * len(sky.spacecraft) // size] for place in range(size)]
    scenario = PlansOnly(fleet, sky.stations[: len(ANTENNAS)], sky.epoch, sky.epoch + HOURS * HOUR, antennas=0)
    stations = {site.id: Station(count, TURNAROUND) for site, count in zip(sky.stations, ANTENNAS, strict=False)}

    def prepare(db: Session) -> None:
        db.run(contact_log.INSTALL)
        db.run("update tgu.settings set external_update_delay = '30 days'")  # the flight asks for each refresh
        db.run("update tgu.settings set issuing_enabled = %s", issues_at_once)
        if not with_fleet_job:
            db.run(WITHOUT_FLEET_JOB)
        for name, station in stations.items():
            db.run("select tgu.set_station(%s, %s, %s)", name, *station)

    with start_world(scenario, PODS, prepare) as world:
        record = Flight(world, stations).fly()
    exit_on_termination()  # the world turned that off for its clean-up
    return record


def squared_hours(lengths: Iterable[timedelta]) -> float:
    return sum(max(length / HOUR, 0) ** 2 for length in lengths)


def figures(record: Record) -> dict[str, Any]:
    end = record.start + HOURS * HOUR
    covered_to, delays, gaps = {}, [], []
    for name, start_time, end_time in [*record.flown, *((name, end, end) for name in record.first_passes)]:
        if name not in covered_to:
            delays.append(start_time - record.first_passes[name])
        elif start_time > covered_to[name]:
            gaps.append((name, covered_to[name], start_time))
        covered_to[name] = end_time
    lengths = [until - since for _, since, until in gaps]
    outside = squared_hours(abs(until - since - RULES.target) - RULES.delta for _, since, until in record.flown)
    silent = [
        name
        for name, since, until in gaps
        if not any(shown == name and since <= time < until for shown, time in record.gaps_shown)
    ]

    soon: dict[str, set[object]] = defaultdict(set)
    for changed_at, plan_id, start_time, _ in record.superseded:
        hour = (changed_at - record.start) / HOUR
        if start_time - changed_at < 12 * HOUR:
            soon["start" if hour == 0 else "outage" if OUTAGE.start <= hour < OUTAGE.stop else "else"].add(plan_id)

    return {
        "plans flown": len(record.flown),
        "attempts rejected": record.rejected,
        "overbookings": len(record.overbookings),
        "score": outside + squared_hours(delays) + squared_hours(lengths),
        "  outside the band": outside,
        "  first plans' delays": squared_hours(delays),
        "  gaps": squared_hours(lengths),
        "gaps": len(gaps),
        "hours of gaps": sum(lengths, timedelta(0)) / HOUR,
        "gaps that tgu.gaps never showed": len(silent),
        "% superseded by drift, at worst": max(100 * lost / stored for lost, stored in record.drift),
        "superseded within 12 hours, % of flown": 100 * len(soon["else"]) / len(record.flown),
        "  and in the first planning, plans": len(soon["start"]),
        "  and in the outage, plans": len(soon["outage"]),
    }


async def report(lab: Lab) -> list[dict[str, Any]]:
    sky = read_sky(lab)
    runs = {
        "ours": figures(fly(sky)),
        "ours, issuing at once": figures(fly(sky, issues_at_once=True)),
        "one after another": figures(fly(sky, with_fleet_job=False)),
    }
    return [{"figure": name} | {run: found[name] for run, found in runs.items()} for name in runs["ours"]]
