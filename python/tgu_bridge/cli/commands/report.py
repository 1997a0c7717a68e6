"""`tgu report`: a shift's hand-over."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import click
from pydantic.alias_generators import to_camel

from tgu_bridge.cli.attention_view import attention_json, print_attention
from tgu_bridge.cli.terminal import clock, plain_table, print_line
from tgu_bridge.db.connection import Row
from tgu_bridge.db.session import Session, in_session
from tgu_bridge.wire.times import iso_utc, read_time

UNITS = {"m": "minutes", "min": "minutes", "h": "hours", "d": "days", "w": "weeks"}
MOST_ALIKE = 20
STATION_FIGURES = ("contacts", "antenna_minutes")
COUNTS = ("issued", "on_time", "expired", "withdrawn", "rejected")
FIGURES = ("covered_percent", *COUNTS, "rejections", *STATION_FIGURES)


class Report(NamedTuple):
    now: datetime
    begins: datetime
    ends: datetime
    rows: list[Row]
    actions: list[Row]
    attention: list[Row]

    def of(self, scope: str) -> list[Row]:
        return [row for row in self.rows if row.scope == scope]


def read_moment(text: str) -> datetime | timedelta:
    """A time, or how long ago it was."""
    if (ago := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([a-z]+)", text.strip().lower())) and ago[2] in UNITS:
        return timedelta(**{UNITS[ago[2]]: float(ago[1])})
    try:
        return read_time(f"{text}T00:00" if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else text)
    except ValueError:
        raise ValueError(
            f"{text!r} is neither a span (90m, 12h, 7d) nor a time (2026-03-01, 2026-03-01T08:00Z)"
        ) from None


@click.command("report")
@click.option("--since", type=read_moment, default="12h", show_default=True, metavar="WHEN", help="12h, 7d or a time.")
@click.option("--until", type=read_moment, metavar="WHEN", help="The end, if not now. Times are UTC unless zoned.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(since: datetime | timedelta, until: datetime | timedelta | None, as_json: bool) -> None:
    """Sum up a period from the database at TGU_DATABASE_URL, with what operators did and what is still open."""

    async def read(session: Session) -> Report:
        now = await session.value("core.now")
        begins = now - since if isinstance(since, timedelta) else since
        ends = now - until if isinstance(until, timedelta) else until
        rows = await session.call("ops.report", begins, ends)
        actions = await session.call("ops.operator_actions", begins, ends)
        return Report(now, begins, min(ends or now, now), rows, actions, await session.call("ops.most_urgent", None))

    report = in_session(read)
    if as_json:
        click.echo(json.dumps(_as_json(report), indent=2, default=float))
    else:
        _print(report)


def _as_json(report: Report) -> dict[str, Any]:
    def fields(row: Row, names: Sequence[str]) -> dict[str, Any]:
        return {to_camel(name): getattr(row, name) for name in names}

    return {
        "from": iso_utc(report.begins),
        "to": iso_utc(report.ends),
        "fleet": fields(report.of("fleet")[0], FIGURES),
        "spacecraft": [
            {"spacecraftId": row.subject} | fields(row, ("name", *FIGURES)) for row in report.of("spacecraft")
        ],
        "stations": [{"kppId": row.subject} | fields(row, STATION_FIGURES) for row in report.of("station")],
        "actions": [
            {"actedAt": iso_utc(action.acted_at)} | fields(action, ("actor", "verb", "subject", "note"))
            for action in report.actions
        ],
        "attention": [attention_json(row) for row in report.attention],
    }


def _print(report: Report) -> None:
    [fleet] = report.of("fleet")
    print_line((f"From {clock(report.begins)} to {clock(report.ends)} UTC", "bold"))
    spacecraft = [
        (row.subject or "All", row.name, row.covered_percent, *(getattr(row, count) for count in COUNTS))
        for row in [*report.of("spacecraft"), fleet]
    ]
    counts = [count.replace("_", " ").capitalize() for count in COUNTS]
    _print_table(["Spacecraft", "Name", "Covered %", *counts], spacecraft, numeric=["Covered %", *counts])
    rejections = sorted(((times, reason) for reason, times in fleet.rejections.items()), key=lambda row: -row[0])
    _print_table(["Times", "Rejected because"], rejections, numeric=["Times"])
    stations = [(row.subject, row.contacts, row.antenna_minutes) for row in report.of("station")]
    _print_table(["Station", "Contacts", "Antenna-minutes"], stations, numeric=["Contacts", "Antenna-minutes"])
    _print_table(["Acted (UTC)", "Who", "Verb", "Subject", "Note"], _folded(report.actions))
    print_attention(report.attention, report.now)


def _folded(actions: Sequence[Row]) -> Iterator[tuple[str | None, ...]]:
    """A flood of one action, as from an import, is one row, so that it hides no other."""
    alike = Counter((action.actor, action.verb, action.note) for action in actions)
    for action in actions:
        key = action.actor, action.verb, action.note
        if key in alike:
            subject = f"{action.subject} and {alike.pop(key) - 1} more" if alike[key] > MOST_ALIKE else action.subject
            yield clock(action.acted_at), action.actor, action.verb, subject, action.note


def _print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Sequence[str] = ()) -> None:
    if cells := [["" if cell is None else str(cell) for cell in row] for row in rows]:
        click.echo(f"\n{plain_table(headers, cells, numeric)}")
