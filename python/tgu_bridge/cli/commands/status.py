"""`tgu status`: the system in a few lines, and what needs a person."""

import json
from datetime import datetime

import click

from tgu_bridge.cli.attention_view import USUAL_LIMIT, attention_json, print_attention
from tgu_bridge.cli.terminal import literal, print_line
from tgu_bridge.db.connection import Row
from tgu_bridge.db.session import Session, in_session


@click.command("status")
@click.option("--limit", type=click.IntRange(1), default=USUAL_LIMIT, show_default=True, help="The most rows to print.")
@click.option("--json", "as_json", is_flag=True, help="Print every row of ops.attention as JSON, and nothing else.")
def command(limit: int, as_json: bool) -> None:
    """Show the fleet and what needs attention, from the database at TGU_DATABASE_URL."""

    async def read(session: Session) -> tuple[list[Row], list[Row]]:
        return [] if as_json else await session.call("ops.overview"), await session.call("ops.most_urgent", None)

    overview, attention = in_session(read)
    if as_json:
        click.echo(json.dumps([attention_json(row) for row in attention], indent=2))
        return

    for topic, summary in overview:
        print_line((f"{topic:<12}", "bold"), literal(summary))
    now = datetime.fromisoformat(next(summary for topic, summary in overview if topic == "Time"))
    print_attention(attention, now, limit)
