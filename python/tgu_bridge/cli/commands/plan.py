"""`tgu plan`: the chain for a ballistics payload, or what other settings would do to a stored chain."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import BinaryIO

import click
from pydantic import ValidationError

from tgu_bridge.chain import Rules, Situation, calculate_chain, explain
from tgu_bridge.cli import chain_difference, chain_view
from tgu_bridge.cli.terminal import console
from tgu_bridge.errors import UserError
from tgu_bridge.wire.passes import MAX_PAYLOAD_BYTES, parse_passes
from tgu_bridge.wire.settings import WireSettings
from tgu_bridge.wire.times import read_time

MINUTE = timedelta(minutes=1)
MAX_MINUTES = 366 * 24 * 60


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--spacecraft", metavar="ID", help="Instead of FILE: compare with this spacecraft's stored chain.")
@click.option("--now", metavar="TIME", help="Plan FILE as of this ISO 8601 time instead of the present.")
@click.option(
    "--target-minutes",
    type=click.IntRange(1, MAX_MINUTES),
    metavar="N",
    help=f"The length that a plan should have.  [default: {Rules.target // MINUTE}, or the stored setting]",
)
@click.option(
    "--delta-minutes",
    type=click.IntRange(0, MAX_MINUTES),
    metavar="N",
    help=f"How far a plan may be off the target.  [default: {Rules.delta // MINUTE}, or the stored setting]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--explain", "explained", is_flag=True, help="Also say why each pass was or was not used.")
def command(
    file: BinaryIO | None,
    spacecraft: str | None,
    now: str | None,
    target_minutes: int | None,
    delta_minutes: int | None,
    as_json: bool,
    explained: bool,
) -> None:
    """Show the chain of plans for the passes in FILE (- for standard input), or for a spacecraft.

    FILE is a ballistics reply: a JSON list of {stationId, startTime, endTime}. TGU_BALLISTICS_STATION_FIELD,
    TGU_BALLISTICS_START_FIELD and TGU_BALLISTICS_END_FIELD rename those fields. A time without a zone is in
    TGU_WIRE_TIMEZONE (UTC by default).

    --spacecraft reads the database at TGU_DATABASE_URL, and changes nothing in it.
    """
    if file is not None and spacecraft is None:
        situation, rules = _read_situation(file, now), Rules()
    elif spacecraft is not None and file is None and now is None:
        situation, rules = _stored_situation(spacecraft)
    else:
        raise click.UsageError("give either FILE, with --now if you like, or --spacecraft")

    target = rules.target if target_minutes is None else target_minutes * MINUTE
    delta = rules.delta if delta_minutes is None else delta_minutes * MINUTE
    if delta >= target:
        raise UserError(
            f"--delta-minutes ({delta / MINUTE:g}) must be less than --target-minutes ({target / MINUTE:g})"
        )
    rules = replace(rules, target=target, delta=delta)
    _show(situation, rules, compared=file is None, as_json=as_json, explained=explained)


def _stored_situation(spacecraft: str) -> tuple[Situation, Rules]:
    # Imported here so that planning a file need not load the database driver.
    from tgu_bridge.db.session import in_session
    from tgu_bridge.pod.planning_inputs import read_spacecraft

    found = in_session(lambda session: session.call("tgu.chain_inputs", spacecraft))
    if not found:
        raise UserError(f"there is no spacecraft {spacecraft!r}")
    if stations := sorted(set(found[0].stations_out)):
        click.echo(f"Passes during the outages of {', '.join(map(repr, stations))} are left out.", err=True)
    return read_spacecraft(found[0])[1:]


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


def _show(situation: Situation, rules: Rules, *, compared: bool, as_json: bool, explained: bool) -> None:
    plans = calculate_chain(situation, rules)
    changes = chain_difference.compare(situation.planned, plans)
    explanations = explain(situation, rules) if explained else []
    if as_json:
        listed = chain_difference.as_json(changes) if compared else chain_view.plans_json(plans)
        document = {"plans": listed, "passes": chain_view.explanations_json(explanations)} if explained else listed
        click.echo(json.dumps(document, indent=2))
    else:
        if explanations:
            console().print(chain_view.explanations_table(explanations, plans), "")
        if compared and changes:
            summary = f"{chain_view.summary(plans, rules)}\n{chain_difference.summary(changes)}"
            console().print(chain_difference.as_table(changes, rules), "", summary, sep="\n")
        elif plans:
            console().print(chain_view.plans_table(plans, rules), "", chain_view.summary(plans, rules), sep="\n")
    if not plans:
        click.echo(chain_view.why_no_plans(situation, rules, can_set_now=not compared), err=True)
