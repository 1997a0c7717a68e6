"""`tgu status`: the system in a few lines, and what needs a person."""

import json
from datetime import datetime

import click

from tgu_bridge.cli.terminal import clock, literal, print_line
from tgu_bridge.db.connection import Row
from tgu_bridge.db.session import Session, in_session
from tgu_bridge.wire.times import iso_utc


@click.command("status")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most rows to print.")
@click.option("--json", "as_json", is_flag=True, help="Print every row of ops.attention as JSON, and nothing else.")
def command(limit: int, as_json: bool) -> None:
    """Show the fleet and what needs attention, from the database at TGU_DATABASE_URL."""

    async def read(session: Session) -> tuple[list[Row], list[Row]]:
        return await session.call("ops.overview"), await session.call("ops.most_urgent", None)

    overview, attention = in_session(read)
    if as_json:
        click.echo(json.dumps([_as_json(row) for row in attention], indent=2))
        return

    for topic, summary in overview:
        print_line((f"{topic:<12}", "bold"), literal(summary))
    now = datetime.fromisoformat(next(summary for topic, summary in overview if topic == "Time"))
    for row in attention[:limit]:
        print_line("\n", (row.kind, "bold yellow"), " ", literal(row.subject), _deadline(row.act_by, now))
        print_line("  ", literal(row.detail))
        print_line("  ", literal(row.remedy))
    print_line("\n", _closing(len(attention), limit))


def _deadline(act_by: datetime | None, now: datetime) -> str:
    if act_by is None:
        return ""
    return f"  act by {clock(act_by)} UTC" if act_by > now else f"  act now: overdue since {clock(act_by)} UTC"


def _as_json(row: Row) -> dict[str, str | None]:
    times = {"since": row.since and iso_utc(row.since), "actBy": row.act_by and iso_utc(row.act_by)}
    return {"kind": row.kind, "subject": row.subject, **times, "detail": row.detail, "remedy": row.remedy}


def _closing(rows: int, limit: int) -> str:
    if not rows:
        return "Nothing needs attention."
    more = f"{rows - limit} more not shown. " if rows > limit else ""
    return f"{more}docs/runbook.md has a section on each kind."
