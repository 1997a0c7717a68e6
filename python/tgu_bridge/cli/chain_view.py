"""Shows a chain and its explanation, as tables for people and as JSON for scripts."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from pydantic.alias_generators import to_camel
from rich.table import Table
from rich.text import Text

from tgu_bridge.chain import Contact, Explanation, Plan, Rules, Situation, Verdict
from tgu_bridge.cli.terminal import clock, literal, new_table
from tgu_bridge.wire.times import iso_utc

PLAN_HEADERS = ("Start (UTC)", "End (UTC)", "Length", "Station", "Off band")
PASS_HEADERS = ("Pass start (UTC)", "Length", "Station", "Use")
NUMERIC = ("#", "Length", "Off band")
REASONS = {
    Verdict.STARTS_PLAN: "starts a plan",
    Verdict.UPLOADS_AHEAD: "uploads a plan ahead of its start",
    Verdict.ANTENNA_TAKEN: "no antenna is free",
    Verdict.ENDS_CHAIN: "ends the last plan",
    Verdict.PAST: "started in the past",
    Verdict.TOO_SOON: "starts too soon to issue",
    Verdict.COMMITTED: "inside a committed plan",
    Verdict.SPENT: "its plan expired or was rejected",
    Verdict.REOPENED: "the reopened plan stays first",
    Verdict.OTHER_STATION: "another station starts with it",
    Verdict.NO_CHAIN: "too near the last pass",
    Verdict.AFTER_CHAIN: "too soon after the last plan",
    Verdict.NOT_CHOSEN: "another chain fits better",
}


def plans_json(plans: Sequence[Plan]) -> list[dict[str, str]]:
    return [{"startTime": iso_utc(plan.start), "endTime": iso_utc(plan.end), "kppId": plan.kpp_id} for plan in plans]


def contact_json(contact: Contact) -> dict[str, str]:
    name, station, start, end = contact
    return {"spacecraftId": name, "kppId": station, "contactStartTime": iso_utc(start), "contactEndTime": iso_utc(end)}


def explanations_json(explanations: Sequence[Explanation]) -> list[dict[str, object]]:
    return [
        {
            "stationId": window.station,
            "startTime": iso_utc(window.start),
            "endTime": iso_utc(window.end),
            "verdict": to_camel(verdict),
            "reason": _reason(verdict, holders),
            "boundaries": [iso_utc(time) for time in boundaries],
        }
        | ({"heldBy": list(map(contact_json, holders))} if holders else {})
        for window, verdict, boundaries, holders in explanations
    ]


def plans_table(plans: Sequence[Plan], rules: Rules) -> Table:
    table = new_table("#", *PLAN_HEADERS, numeric=NUMERIC)
    for number, plan in enumerate(plans, 1):
        table.add_row(str(number), *plan_cells(plan, rules))
    return table


def plan_texts(plan: Plan, rules: Rules) -> list[str]:
    excess = _outside_band(plan, rules)
    off_band = ("+" if excess > timedelta(0) else "-") + duration(abs(excess)) if excess else ""
    station = plan.kpp_id
    if plan.contact_start and plan.contact_start < plan.start:
        station += f", {duration(plan.start - plan.contact_start)} ahead"
    return [clock(plan.start), clock(plan.end), duration(plan.end - plan.start), station, off_band]


def plan_cells(plan: Plan, rules: Rules) -> list[Text]:
    *cells, off_band = plan_texts(plan, rules)
    return [*map(literal, cells), Text(off_band, "yellow")]


def explanation_cells(explanations: Sequence[Explanation], plans: Sequence[Plan]) -> Iterator[list[str]]:
    numbers = {plan.start: number for number, plan in enumerate(plans, 1)}
    for window, verdict, boundaries, holders in explanations:
        reason = _reason(verdict, holders)
        if started := [numbers[time] for time in boundaries if time in numbers]:
            verb = "uploads" if verdict == Verdict.UPLOADS_AHEAD else "starts"
            reason = f"{verb} plan{'s' * (len(started) > 1)} {', '.join(map(str, started))}"
        yield [clock(window.start), duration(window.end - window.start), window.station, reason]


def explanations_table(explanations: Sequence[Explanation], plans: Sequence[Plan]) -> Table:
    table = new_table(*PASS_HEADERS, numeric=NUMERIC)
    for explanation, cells in zip(explanations, explanation_cells(explanations, plans), strict=True):
        table.add_row(*map(literal, cells), style="bold" if explanation.boundaries else "dim")
    return table


def _reason(verdict: Verdict, holders: Sequence[Contact]) -> str:
    names = ", ".join(dict.fromkeys(holder.spacecraft_id for holder in holders))
    return f"antenna held by {names}" if holders else REASONS[verdict]


def summary(plans: Sequence[Plan], rules: Rules) -> str:
    outside = sum(bool(_outside_band(plan, rules)) for plan in plans)
    band = f"{duration(rules.target)} ± {duration(rules.delta)}"
    return f"{len(plans)} plan{'s' * (len(plans) != 1)}, {outside} outside {band}."


def why_no_plans(situation: Situation, rules: Rules, *, can_set_now: bool, has_limits: bool) -> str:
    if not situation.passes:
        return "No plans: there are no passes."
    if all(window.start <= situation.now for window in situation.passes):
        earliest = min(window.start for window in situation.passes) - rules.lead - timedelta(minutes=1)
        advice = f" To plan from the first one, add --now {iso_utc(earliest)}" if can_set_now else ""
        return f"No plans: every pass started in the past.{advice}"
    antenna = ", and a free antenna" * has_limits
    shortest = duration(rules.target - rules.delta)
    return (
        f"No plans: a plan needs two usable pass starts at least {shortest} apart{antenna}. --explain shows each pass."
    )


def duration(length: timedelta) -> str:
    minutes, seconds = divmod(length // timedelta(seconds=1), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _outside_band(plan: Plan, rules: Rules) -> timedelta:
    off = plan.end - plan.start - rules.target
    return off - max(-rules.delta, min(off, rules.delta))
