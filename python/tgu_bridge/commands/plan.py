"""`tgu plan`: the chain for a ballistics payload, with no database."""

import json
from datetime import UTC, datetime, timedelta
from typing import BinaryIO

import click
from pydantic import ValidationError
from rich.console import Console

from tgu_bridge import chain_view
from tgu_bridge.chain import Rules, Situation, calculate_chain, explain
from tgu_bridge.errors import UserError
from tgu_bridge.passes import MAX_PAYLOAD_BYTES, parse_passes
from tgu_bridge.wire import read_time
from tgu_bridge.wire_settings import WireSettings

MINUTE = timedelta(minutes=1)
MAX_MINUTES = 366 * 24 * 60


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--now", metavar="TIME", help="Plan as of this ISO 8601 time instead of the present.")
@click.option(
    "--target-minutes",
    type=click.IntRange(1, MAX_MINUTES),
    default=Rules.target // MINUTE,
    show_default=True,
    metavar="N",
    help="The length that a plan should have.",
)
@click.option(
    "--delta-minutes",
    type=click.IntRange(0, MAX_MINUTES),
    default=Rules.delta // MINUTE,
    show_default=True,
    metavar="N",
    help="How far a plan may be off the target; less than the target.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--explain", "explained", is_flag=True, help="Also say why each pass was or was not used.")
def command(
    file: BinaryIO, now: str | None, target_minutes: int, delta_minutes: int, as_json: bool, explained: bool
) -> None:
    """Show the chain of plans for the passes in FILE (- for standard input).

    FILE is a ballistics reply: a JSON list of {stationId, startTime, endTime}. TGU_BALLISTICS_STATION_FIELD,
    TGU_BALLISTICS_START_FIELD and TGU_BALLISTICS_END_FIELD rename those fields. A time without a zone is in
    TGU_WIRE_TIMEZONE (UTC by default).
    """
    if delta_minutes >= target_minutes:
        raise UserError(f"--delta-minutes ({delta_minutes}) must be less than --target-minutes ({target_minutes})")
    rules = Rules(target=target_minutes * MINUTE, delta=delta_minutes * MINUTE)
    _show(_read_situation(file, now), rules, as_json=as_json, explained=explained)


def _read_situation(file: BinaryIO, now: str | None) -> Situation:
    try:
        settings = WireSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"TGU_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None
    try:
        moment = datetime.now(UTC) if now is None else read_time(now, settings.wire_timezone)
    except ValueError as error:
        raise UserError(f"--now: {error}") from None
    body = file.read(MAX_PAYLOAD_BYTES + 1)
    return Situation(moment, parse_passes(body, settings.wire_timezone, settings.pass_fields))


def _show(situation: Situation, rules: Rules, *, as_json: bool, explained: bool) -> None:
    plans = calculate_chain(situation, rules)
    explanations = explain(situation, rules) if explained else []
    if as_json:
        listed = chain_view.plans_json(plans)
        document = {"plans": listed, "passes": chain_view.explanations_json(explanations)} if explained else listed
        click.echo(json.dumps(document, indent=2))
    else:
        console = Console(highlight=False, markup=False, emoji=False)
        if explanations:
            console.print(chain_view.explanations_table(explanations, plans), "")
        if plans:
            console.print(chain_view.plans_table(plans, rules), "", chain_view.summary(plans, rules), sep="\n")
    if not plans:
        click.echo(chain_view.why_no_plans(situation, rules), err=True)
