"""Shows rows of ops.attention, to people and as JSON."""

from collections.abc import Sequence
from datetime import datetime

from tgu_bridge.cli.terminal import clock, literal, print_line
from tgu_bridge.db.connection import Row
from tgu_bridge.wire.times import iso_utc

USUAL_LIMIT = 20


def print_attention(attention: Sequence[Row], now: datetime, limit: int = USUAL_LIMIT) -> None:
    for row in attention[:limit]:
        print_line("\n", (row.kind, "bold yellow"), " ", literal(row.subject), _deadline(row.act_by, now))
        print_line("  ", literal(row.detail))
        print_line("  ", literal(row.remedy))
    print_line("\n", _closing(len(attention), limit))


def _deadline(act_by: datetime | None, now: datetime) -> str:
    if act_by is None:
        return ""
    return f"  act by {clock(act_by)} UTC" if act_by > now else f"  act now: overdue since {clock(act_by)} UTC"


def attention_json(row: Row) -> dict[str, str | None]:
    times = {"since": row.since and iso_utc(row.since), "actBy": row.act_by and iso_utc(row.act_by)}
    return {"kind": row.kind, "subject": row.subject, **times, "detail": row.detail, "remedy": row.remedy}


def _closing(rows: int, limit: int) -> str:
    if not rows:
        return "Nothing needs attention."
    more = f"{rows - limit} more not shown. " if rows > limit else ""
    return f"{more}docs/runbook.md has a section on each kind."
