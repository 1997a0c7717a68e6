"""Shows a fleet's schedule, or its difference from the stored one, for people and as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from tgu_bridge.chain import Explanation, Network, Schedule, Spacecraft, contacts_of
from tgu_bridge.chain.effects import Load, station_loads
from tgu_bridge.cli import chain_difference, chain_view
from tgu_bridge.cli.chain_difference import MARKS, Change
from tgu_bridge.cli.fleet_preview import Gap, Preview
from tgu_bridge.cli.terminal import clock, plain_table
from tgu_bridge.wire.times import iso_utc

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@dataclass(frozen=True)
class FleetView:
    listed: Sequence[Spacecraft]
    """Those whose plans and passes are shown. The totals are always of the whole fleet."""
    network: Network
    schedule: Schedule
    explanations: Mapping[str, Sequence[Explanation]] | None
    preview: Preview | None

    def as_json(self) -> object:
        plans = [
            {"spacecraftId": craft.id} | plan
            for craft in self.listed
            for plan in (
                chain_difference.as_json(self._changes(craft))
                if self.preview
                else chain_view.plans_json(self.schedule.chains[craft.id])
            )
        ]
        if self.explanations is None:
            return plans
        document = {
            "score": self.schedule.score,
            "bound": self.schedule.bound,
            "stations": [
                {"kppId": name, "antennas": antennas, "contacts": count, "peak": peak, "busyMinutes": busy / MINUTE}
                for name, antennas, count, peak, busy in self._loads()
            ],
            "plans": plans,
            "passes": [
                {"spacecraftId": craft.id} | window
                for craft in self.listed
                for window in chain_view.explanations_json(self.explanations[craft.id])
            ],
        }
        return document | (_effects_json(self.preview) if self.preview else {})

    def as_text(self) -> str:
        sections = [self._passes_table(), self._plans_table()]
        if self.preview:
            sections += [_gaps_table(self.preview.gaps_opened), _hits_table(self.preview)]
        return "\n\n".join(filter(None, [*sections, self._loads_table(), self.summary()]))

    def summary(self) -> str:
        chains = self.schedule.chains
        lines = [
            f"{_count(sum(map(len, chains.values())), 'plan')} for {len(chains)} spacecraft. "
            f"Score {self.schedule.score:,.1f}, lower bound {self.schedule.bound:,.1f}."
        ]
        if without := sum(not plans for plans in chains.values()):
            lines.append(f"Spacecraft with no plan: {without}. --explain shows each pass.")
        if preview := self.preview:
            fates = Counter(change.fate for craft in preview.fleet for change in self._changes(craft))
            lines += [
                f"Against the stored plans: {', '.join(f'{fates[fate]} {fate}' for fate in MARKS)}.",
                f"Opens {_gaps_total(preview.gaps_opened)} and closes {_gaps_total(preview.gaps_closed)}. "
                f"Hits {_count(len(preview.hits), 'committed plan')}. Nothing was changed.",
            ]
        return "\n".join(lines)

    def _changes(self, spacecraft: Spacecraft) -> list[Change]:
        return chain_difference.compare(spacecraft.situation.planned, self.schedule.chains[spacecraft.id])

    def _loads(self) -> list[Load]:
        contacts = [*self.network.contacts, *contacts_of(self.schedule.chains)]
        return station_loads(Network(self.network.stations, contacts))

    def _passes_table(self) -> str:
        rows = [
            [craft.id, *cells]
            for craft in self.listed
            for cells in chain_view.explanation_cells(
                (self.explanations or {}).get(craft.id, ()), self.schedule.chains[craft.id]
            )
        ]
        return plain_table(["Spacecraft", *chain_view.PASS_HEADERS], rows, chain_view.NUMERIC)

    def _plans_table(self) -> str:
        """Against stored plans, only those that move."""
        rows = [
            [MARKS[fate][0] if self.preview else "", craft.id, *chain_view.plan_texts(plan, craft.rules)]
            for craft in self.listed
            for plan, fate in self._changes(craft)
            if fate != "kept"
        ]
        headers, first = ["", "Spacecraft", *chain_view.PLAN_HEADERS], 0 if self.preview else 1
        return plain_table(headers[first:], [row[first:] for row in rows], chain_view.NUMERIC)

    def _loads_table(self) -> str:
        before = {load.station: load for load in station_loads(self.preview.before)} if self.preview else {}
        after = {load.station: load for load in self._loads()}

        def cells(load: Load) -> list[str]:
            return [str(load.antennas or "no limit"), str(load.contacts), str(load.peak), f"{load.busy / HOUR:.1f}"]

        rows = []
        for name in sorted({*before, *after}):
            idle = Load(name, None, 0, 0, timedelta(0))
            new = cells(after.get(name, idle))
            old = cells(before.get(name, idle)) if self.preview else new
            rows.append([name, *(now if was == now else f"{was} -> {now}" for was, now in zip(old, new, strict=True))])
        headers = ["Station", "Antennas", "Contacts", "Peak", "Antenna-hours"]
        return plain_table(headers, rows, headers[1:])


def _effects_json(preview: Preview) -> dict[str, object]:
    def gaps(gaps: Sequence[Gap]) -> list[dict[str, str]]:
        return [
            {"spacecraftId": name, "startTime": iso_utc(start), "endTime": iso_utc(end)} for name, start, end in gaps
        ]

    hits = [
        {"planId": plan_id, "status": status, **chain_view.contact_json(contact), "trouble": trouble}
        for plan_id, status, contact, trouble in preview.hits
    ]
    return {"gapsOpened": gaps(preview.gaps_opened), "gapsClosed": gaps(preview.gaps_closed), "committedPlansHit": hits}


def _gaps_table(gaps: Sequence[Gap]) -> str:
    rows = [[name, clock(start), clock(end), chain_view.duration(end - start)] for name, start, end in gaps]
    return plain_table(["Spacecraft", "Gap from (UTC)", "Until (UTC)", "Length"], rows, chain_view.NUMERIC)


def _hits_table(preview: Preview) -> str:
    rows = [
        [contact.spacecraft_id, plan_id, status, clock(contact.start), contact.station, trouble]
        for plan_id, status, contact, trouble in preview.hits
    ]
    return plain_table(["Spacecraft", "Committed plan", "Status", "Contact (UTC)", "Station", "Trouble"], rows)


def _gaps_total(gaps: Sequence[Gap]) -> str:
    hours = sum((end - start) / HOUR for _, start, end in gaps)
    return _count(len(gaps), "gap") + (f" ({hours:.1f} h)" if gaps else "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
