"""A finished demo for people, in 100 columns."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from tgu_bridge.cli.terminal import literal
from tgu_bridge.wire.text import printable
from tgu_sandbox.demo.summary import Summary
from tgu_sandbox.demo.world import Session

WIDTH = 100
TIMELINE_CELLS = 80
MAX_SPACECRAFT_SHOWN = 12
MAX_STATIONS_SHOWN = 8
PLANS_SHOWN = 6
LOAD_SHADES = "▁▂▃▄▅▆▇█"
BAR_CELLS = 10
LEGEND = "[green]●━━[/] accepted   [yellow]◆━━[/] accepted after a rejection   [blue]○┄┄[/] planned   [red]x[/] expired"
COLOURS = {"ACCEPTED": "green", "COMPLETED": "green", "EXPIRED": "red", "ACTIVE": "cyan", "PLANNED": "blue"}

PLANS = """
select coalesce(c.name, c.spacecraft_id) as name, c.spacecraft_id, p.start_time, p.end_time, p.kpp_id, p.status::text,
  array(select a.status::text from tgu.plan_issue_attempt a where a.plan_id = p.plan_id order by a.attempt_no)
    as attempts,
  (select min(a.created_at) from tgu.plan_issue_attempt a where a.plan_id = p.plan_id) as issued_at
from (select * from tgu.spacecraft_snapshot order by norad_id limit %s) c
left join tgu.planned_plan p on p.spacecraft_id = c.spacecraft_id and p.status <> 'SUPERSEDED'
order by c.norad_id, p.start_time
"""

# Each station's next 24 hours, and the share of its antennas' time that is booked in each half hour.
STATIONS = """
select l.*, count(*) over () as stations,
  (select count(distinct c.spacecraft_id) from tgu.held_contact c
   where c.kpp_id = l.kpp_id and tstzrange(c.contact_start, c.contact_end) && day) as spacecraft,
  array(
    select coalesce(sum(d.needed * date_part('epoch', upper(d.during * slot) - lower(d.during * slot))), 0)
      / 1800 / coalesce(l.antennas, greatest(l.peak, 1))
    from generate_series(lower(day), upper(day) - interval '30 min', '30 min') t
    cross join tstzrange(t, t + '30 min') slot
    left join tgu.antenna_demand(array(select c.contact from tgu.held_contact c where c.kpp_id = l.kpp_id)) d
      on d.during && slot
    group by t order by t) as shares
from tgu.station_load l, tstzrange(core.now(), core.now() + '24 hours') day
order by l.contacts desc, l.kpp_id
limit %s
"""


def print_report(console: Console, db: Session, summary: Summary) -> None:
    fleet: dict[tuple[str, str], list[Any]] = {}
    for plan in db.rows(PLANS, MAX_SPACECRAFT_SHOWN):
        fleet.setdefault((plan.spacecraft_id, plan.name), []).extend([plan] if plan.status else [])
    (_, name), plans = max(fleet.items(), key=lambda item: sum(len(plan.attempts) > 1 for plan in item[1]))
    requests = db.rows("select * from imaging.progress order by ends_at, name")
    stations = db.rows(STATIONS, MAX_STATIONS_SHOWN)

    shown = "" if len(fleet) == summary.spacecraft else f" of the first {len(fleet)} spacecraft"
    busiest = f" of the {len(stations)} busiest stations" if stations and stations[0].stations > len(stations) else ""
    sections: dict[str, RenderableType] = {
        f"Schedule{shown}": _timelines(fleet, summary),
        f"Antennas{busiest}": _station_table(stations),
        f"Some plans of {printable(name)}": _plan_table(plans),
        "Imaging requests": _request_table(requests),
        "Summary": _totals(summary),
    }
    with console.capture() as page:
        for title, body in sections.items():
            console.print()
            console.rule(Text(title, "bold"), align="left", style="dim")
            console.print(body)
    print(*(line.rstrip() for line in page.get().splitlines()), sep="\n", file=console.file, flush=True)


def _timelines(fleet: dict[tuple[str, str], list[Any]], summary: Summary) -> Table:
    step = (summary.end - summary.start) / (TIMELINE_CELLS * 0.9)  # the last tenth shows what is planned next

    def cell(time: datetime) -> int:
        return round((time - summary.start) / step)

    grid = Table.grid(Column(width=18, no_wrap=True), Column(no_wrap=True, overflow="crop"), padding=(0, 1))
    marks = [summary.start + (summary.end - summary.start) * third / 3 for third in range(3)]
    axis = "".join(f"╷{mark:%d %b %H:%M}".ljust(cell(marks[1])) for mark in marks)
    grid.add_row("UTC", f"{axis}╷now", style="dim")
    for (_, name), plans in fleet.items():
        line = [(" ", "")] * TIMELINE_CELLS
        for plan in plans:
            head, tail, style = _symbols(plan)
            for place in range(first := cell(plan.start_time), min(cell(plan.end_time) + 1, TIMELINE_CELLS)):
                line[place] = (head if place == first else tail, style)
        grid.add_row(literal(name), Text.assemble(*line) if plans else Text("no plans: too few passes", "dim"))
    grid.add_row("", Text.from_markup(LEGEND))
    return grid


def _symbols(plan: Any) -> tuple[str, str, str]:
    if plan.status == "ACCEPTED":
        return ("◆", "━", "yellow") if "REJECTED" in plan.attempts else ("●", "━", "green")
    return ("x", " ", "red") if plan.status == "EXPIRED" else ("○", "┄", "blue")


def _table(*columns: str | Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))


def _station_table(stations: Sequence[Any]) -> Table:
    numbers = (Column(title, justify="right") for title in ("Antennas", "Spacecraft", "Peak", "Busy"))
    table = _table(Column("Station", max_width=14, no_wrap=True), *numbers, "The next 24 hours")
    for station in stations:
        table.add_row(
            literal(station.kpp_id),
            str(station.antennas or "any"),
            f"{station.spacecraft:,}",
            str(station.peak),
            "" if station.percent_busy is None else f"{station.percent_busy}%",
            Text.assemble(*map(_load_cell, station.shares)),
        )
    return table


def _load_cell(share: float) -> tuple[str, str]:
    if not share:
        return "·", "dim"
    return LOAD_SHADES[min(int(share * len(LOAD_SHADES)), len(LOAD_SHADES) - 1)], "cyan"


def _plan_table(plans: Sequence[Any]) -> Table:
    """Those around the first rejection, which tell the most."""
    rejected = next((place for place, plan in enumerate(plans) if "REJECTED" in plan.attempts), 0)
    first = max(rejected - PLANS_SHOWN // 2, 0)
    table = _table("Start", "End", "Length", "Uploaded by", "Issued", "Status", "Attempts")
    for plan in plans[first : first + PLANS_SHOWN]:
        table.add_row(
            f"{plan.start_time:%d %b %H:%M}",
            f"{plan.end_time:%H:%M}",
            _hours(plan.end_time - plan.start_time),
            literal(plan.kpp_id),
            f"{plan.issued_at:%H:%M}" if plan.issued_at else "",
            Text(plan.status, COLOURS.get(plan.status, "")),
            ", ".join(plan.attempts).lower(),
        )
    return table


def _hours(length: timedelta) -> str:
    hours, minutes = divmod(length // timedelta(minutes=1), 60)
    return f"{hours} h {minutes:02}"


def _request_table(requests: Sequence[Any]) -> Table:
    km2, needs, routes = (Column(title, justify="right") for title in ("km²", "Needs", "Routes"))
    table = _table("Area", "Sensor", km2, "Covered", needs, "Status", routes)
    for request in requests:
        colour = COLOURS.get(request.status, "") if request.status != "ACCEPTED" else "dim"
        filled = int(request.covered_percent / 100 * BAR_CELLS)
        table.add_row(
            request.name,
            "radar" if request.survey_type == "RSA" else "optical",
            f"{request.area_km2:,.0f}",
            Text.assemble(
                ("█" * filled, colour), ("░" * (BAR_CELLS - filled), "dim"), f" {int(request.covered_percent):3}%"
            ),
            f"{request.coverage_required_percent:.0f}%",
            Text(request.status, colour),
            str(request.match_count),
        )
    return table


def _totals(summary: Summary) -> Table:
    grid = Table.grid(Column(style="bold"), Column(), padding=(0, 2))
    for row in _total_rows(summary):
        grid.add_row(*row)
    return grid


def _total_rows(s: Summary) -> Iterator[tuple[str, str | Text]]:
    shares = " + ".join(f"{count:,}" for count in s.attempts_by_pod) or "0"
    still_open = s.requests - s.requests_completed - s.requests_expired
    yield "Plans", f"{s.accepted:,} accepted, {s.expired:,} expired, {s.planned:,} planned ahead"
    yield "Attempts", f"{s.attempts:,} ({shares} by pod), {s.rejected:,} rejected"
    yield "Gateway", f"{s.process_instances:,} processes started"
    yield "Requests", f"{s.requests_completed} completed, {s.requests_expired} expired, {still_open} still open"
    yield (
        "Kafka",
        f"{s.routes:,} route passports in, {s.status_events} status events out, {s.dead_letters} dead letters",
    )
    verdict = f"{s.duplicate_starts} duplicate starts, {s.invariant_breaches} invariant breaches"
    yield "Checks", Text(verdict, "bold red" if s.duplicate_starts or s.invariant_breaches else "green")
