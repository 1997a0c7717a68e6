"""`tgu plan`: the plans for a file of passes, or what a change would do to the stored ones."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, BinaryIO

import click
from pydantic import ValidationError

from tgu_bridge.chain import (
    Network,
    Rules,
    Situation,
    Spacecraft,
    calculate_chain,
    contacts_of,
    explain,
    explain_fleet,
    plan_fleet,
)
from tgu_bridge.cli import chain_difference, chain_view
from tgu_bridge.cli.fleet_preview import Outage, Trial, preview
from tgu_bridge.cli.fleet_view import FleetView
from tgu_bridge.cli.terminal import console
from tgu_bridge.errors import UserError
from tgu_bridge.wire.fleet_file import MAX_ANTENNAS, MAX_FLEET_BYTES, parse_fleet
from tgu_bridge.wire.passes import MAX_PAYLOAD_BYTES, parse_passes
from tgu_bridge.wire.settings import WireSettings
from tgu_bridge.wire.text import shown
from tgu_bridge.wire.times import read_time

MINUTE = timedelta(minutes=1)
MAX_MINUTES = 366 * 24 * 60
RULE_OF_SETTING = {
    "target_plan_duration": "target",
    "target_plan_duration_delta": "delta",
    "max_contact": "max_contact",
}
"""The settings that can be tried on a file or on one spacecraft."""


def _setting(flag: str, name: str, least: int, text: str) -> Callable[[Any], Any]:
    if name in RULE_OF_SETTING:
        text += f"  [default: {getattr(Rules, RULE_OF_SETTING[name]) // MINUTE}, or the stored setting]"
    return click.option(flag, name, type=click.IntRange(least, MAX_MINUTES), metavar="N", help=text)


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--fleet", "whole_fleet", is_flag=True, help="Plan the fleet in FILE, or else the stored one.")
@click.option(
    "--spacecraft",
    metavar="ID",
    help="Instead of FILE: compare with this spacecraft's stored chain. With --fleet: list only this one.",
)
@click.option("--now", metavar="TIME", help="Plan FILE as of this ISO 8601 time instead of the present.")
@_setting("--target-minutes", "target_plan_duration", 1, "The length that a plan should have.")
@_setting("--delta-minutes", "target_plan_duration_delta", 0, "How far a plan may be off the target.")
@_setting("--max-contact-minutes", "max_contact", 1, "The longest contact.")
@_setting("--min-contact-minutes", "min_contact", 0, "Stored fleet: the shortest pass to use.")
@_setting("--max-upload-ahead-minutes", "max_upload_ahead", 0, "Stored fleet: how early a plan may be uploaded.")
@click.option("--antennas", multiple=True, metavar="STATION=N", help="Fleet: give a station this many antennas.")
@click.option(
    "--outage",
    "outages",
    nargs=3,
    multiple=True,
    metavar="STATION FROM TO",
    help="Stored fleet: close a station for this time. FROM may be `now`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--explain", "explained", is_flag=True, help="Also say why each pass was or was not used.")
def command(
    file: BinaryIO | None,
    whole_fleet: bool,
    spacecraft: str | None,
    now: str | None,
    antennas: Sequence[str],
    outages: Sequence[tuple[str, str, str]],
    as_json: bool,
    explained: bool,
    **minutes: int | None,
) -> None:
    """Show the plans for the passes in FILE (- for standard input), for a spacecraft, or for a fleet.

    FILE is a ballistics reply: a JSON list of {stationId, startTime, endTime}. TGU_BALLISTICS_STATION_FIELD,
    TGU_BALLISTICS_START_FIELD and TGU_BALLISTICS_END_FIELD rename those fields. A time without a zone is in
    TGU_WIRE_TIMEZONE (UTC by default).

    With --fleet, FILE is {now, stations: [{id, antennas, turnaroundSeconds}], spacecraft: [{id, passes}]}, plain or
    gzipped.

    Without FILE it reads the database at TGU_DATABASE_URL, shows what the options would change, and changes nothing.
    """
    if (now and not file) or (not whole_fleet and (file is None) == (spacecraft is None)):
        raise click.UsageError("give either FILE, with --now if you like, or --spacecraft, or --fleet")
    settings = {name: value * MINUTE for name, value in minutes.items() if value is not None}
    if (outages or settings.keys() - RULE_OF_SETTING.keys()) and (file or not whole_fleet):
        raise click.UsageError(
            "--outage, --min-contact-minutes and --max-upload-ahead-minutes need --fleet and no FILE"
        )
    if antennas and not whole_fleet:
        raise click.UsageError("--antennas needs --fleet")

    if whole_fleet:
        trial = Trial(settings, list(map(_read_outage, outages)), dict(map(_read_antennas, antennas)))
        _show_fleet(file, now, trial, spacecraft, as_json=as_json, explained=explained)
        return
    if file:
        wire, moment = _wire_settings(), _read_time("--now", now) if now else datetime.now(UTC)
        passes = parse_passes(file.read(MAX_PAYLOAD_BYTES + 1), wire.wire_timezone, wire.pass_fields)
        situation, rules, network = Situation(moment, passes), Rules(), Network()
    else:
        (_, situation, rules), network = _stored_spacecraft(str(spacecraft))
    _show(situation, _tried(rules, settings), network, compared=file is None, as_json=as_json, explained=explained)


def _tried(rules: Rules, settings: Mapping[str, timedelta]) -> Rules:
    changes: dict[str, Any] = {RULE_OF_SETTING[name]: value for name, value in settings.items()}
    target, delta = changes.get("target", rules.target), changes.get("delta", rules.delta)
    if delta >= target:
        raise UserError(
            f"--delta-minutes ({delta / MINUTE:g}) must be less than --target-minutes ({target / MINUTE:g})"
        )
    return replace(rules, **changes)


def _stored_spacecraft(name: str) -> tuple[Spacecraft, Network]:
    """With the contacts that its rebuild cannot move."""
    # Imported here so that planning a file need not load the database driver.
    from tgu_bridge.db.session import in_session
    from tgu_bridge.pod.planning_inputs import read_network, read_spacecraft

    found = in_session(lambda session: session.call("tgu.chain_inputs", name))
    if not found:
        raise UserError(f"there is no spacecraft {name!r}")
    if stations := sorted(set(found[0].stations_out)):
        click.echo(f"Passes during the outages of {', '.join(map(repr, stations))} are left out.", err=True)
    spacecraft, network = read_spacecraft(found[0]), read_network(found[0])
    own = set(contacts_of({name: spacecraft.situation.planned}))
    return spacecraft, Network(network.stations, [contact for contact in network.contacts if contact not in own])


def _wire_settings() -> WireSettings:
    try:
        return WireSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"TGU_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None


def _read_time(option: str, text: str) -> datetime:
    try:
        return read_time(text, _wire_settings().wire_timezone)
    except ValueError as error:
        raise UserError(f"{option}: {error}") from None


def _read_outage(words: tuple[str, str, str]) -> Outage:
    station, start, end = words
    return Outage(station, None if start == "now" else _read_time("--outage", start), _read_time("--outage", end))


def _read_antennas(text: str) -> tuple[str, int]:
    station, _, number = text.rpartition("=")
    if not (station and number.isdecimal() and len(number) < 10 and 1 <= int(number) <= MAX_ANTENNAS):
        raise UserError(f"--antennas: expected STATION=N with N from 1 to {MAX_ANTENNAS}, not {shown(text)}")
    return station, int(number)


def _show_fleet(
    file: BinaryIO | None, now: str | None, trial: Trial, only: str | None, *, as_json: bool, explained: bool
) -> None:
    if file:
        wire, moment = _wire_settings(), _read_time("--now", now) if now else None
        body = file.read(MAX_FLEET_BYTES + 1)
        fleet, network = parse_fleet(body, wire.wire_timezone, wire.pass_fields, now=moment, present=datetime.now(UTC))
        fleet = [craft._replace(rules=_tried(craft.rules, trial.settings)) for craft in fleet]
        network = trial.applied_to(network, fleet)
        schedule, previewed = plan_fleet(fleet, network), None
    else:
        previewed = preview(trial)
        fleet, network, schedule = previewed.fleet, previewed.network, previewed.schedule
    listed = [craft for craft in fleet if only in (None, craft.id)]
    if only is not None and not listed:
        raise UserError(f"the fleet has no spacecraft {shown(only)}")
    explanations = explain_fleet(listed, network, schedule.chains) if explained else None
    view = FleetView(listed, network, schedule, explanations, previewed)
    click.echo(json.dumps(view.as_json(), indent=2) if as_json else view.as_text())
    if as_json:
        click.echo(view.summary(), err=True)


def _show(
    situation: Situation, rules: Rules, network: Network, *, compared: bool, as_json: bool, explained: bool
) -> None:
    plans = calculate_chain(situation, rules, network)
    changes = chain_difference.compare(situation.planned, plans)
    explanations = explain(situation, rules, network) if explained else []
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
        click.echo(
            chain_view.why_no_plans(situation, rules, can_set_now=not compared, has_limits=bool(network.stations)),
            err=True,
        )
