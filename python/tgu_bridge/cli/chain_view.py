"""Shows a chain and its explanation, as tables for people and as JSON for scripts."""

from collections.abc import Sequence
from datetime import timedelta

from pydantic.alias_generators import to_camel
from rich.table import Table
from rich.text import Text

from tgu_bridge.chain import Explanation, Plan, Rules, Situation, Verdict
from tgu_bridge.cli.terminal import clock, literal, new_table
from tgu_bridge.wire.times import iso_utc

PLAN_HEADERS = ("Start (UTC)", "End (UTC)", "Length", "Station", "Off band")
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


def explanations_json(explanations: Sequence[Explanation]) -> list[dict[str, object]]:
    return [
        {
            "stationId": window.station,
            "startTime": iso_utc(window.start),
            "endTime": iso_utc(window.end),
            "verdict": to_camel(verdict),
            "reason": REASONS[verdict],
            "boundaries": [iso_utc(time) for time in boundaries],
        }
        for window, verdict, boundaries, _ in explanations
    ]


def plans_table(plans: Sequence[Plan], rules: Rules) -> Table:
    table = new_table("#", *PLAN_HEADERS, numeric=NUMERIC)
    for number, plan in enumerate(plans, 1):
        table.add_row(str(number), *plan_cells(plan, rules))
    return table


def plan_cells(plan: Plan, rules: Rules) -> list[Text]:
    excess = _outside_band(plan, rules)
    off_band = ("+" if excess > timedelta(0) else "-") + duration(abs(excess)) if excess else ""
    cells = clock(plan.start), clock(plan.end), duration(plan.end - plan.start), plan.kpp_id
    return [*map(literal, cells), Text(off_band, "yellow")]


def explanations_table(explanations: Sequence[Explanation], plans: Sequence[Plan]) -> Table:
    numbers = {plan.start: number for number, plan in enumerate(plans, 1)}
    table = new_table("Pass start (UTC)", "Length", "Station", "Use", numeric=NUMERIC)
    for window, verdict, boundaries, _ in explanations:
        reason = REASONS[verdict]
        if started := [numbers[time] for time in boundaries if time in numbers]:
            reason = f"starts plan{'s' * (len(started) > 1)} {', '.join(map(str, started))}"
        cells = clock(window.start), duration(window.end - window.start), window.station, reason
        table.add_row(*map(literal, cells), style="bold" if boundaries else "dim")
    return table


def summary(plans: Sequence[Plan], rules: Rules) -> str:
    outside = sum(bool(_outside_band(plan, rules)) for plan in plans)
    band = f"{duration(rules.target)} ± {duration(rules.delta)}"
    return f"{len(plans)} plan{'s' * (len(plans) != 1)}, {outside} outside {band}."


def why_no_plans(situation: Situation, rules: Rules, *, can_set_now: bool) -> str:
    if not situation.passes:
        return "No plans: there are no passes."
    if all(window.start <= situation.now for window in situation.passes):
        earliest = min(window.start for window in situation.passes) - rules.lead - timedelta(minutes=1)
        advice = f" To plan from the first one, add --now {iso_utc(earliest)}" if can_set_now else ""
        return f"No plans: every pass started in the past.{advice}"
    shortest = duration(rules.target - rules.delta)
    return f"No plans: a plan needs two usable pass starts at least {shortest} apart. --explain shows each pass."


def duration(length: timedelta) -> str:
    minutes, seconds = divmod(length // timedelta(seconds=1), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _outside_band(plan: Plan, rules: Rules) -> timedelta:
    off = plan.end - plan.start - rules.target
    return off - max(-rules.delta, min(off, rules.delta))
