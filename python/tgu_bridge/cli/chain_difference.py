"""A calculated chain as a difference from the stored one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.table import Table

from tgu_bridge.chain import Plan, Rules
from tgu_bridge.cli import chain_view
from tgu_bridge.cli.terminal import new_table

MARKS = {"kept": ("", ""), "removed": ("-", "red"), "added": ("+", "green")}


class Change(NamedTuple):
    plan: Plan
    fate: str


def compare(stored: Sequence[Plan], calculated: Sequence[Plan]) -> list[Change]:
    """In order of start. A plan is the same one while its start, end and station are."""
    before, after = ({(plan.start, plan.end, plan.kpp_id): plan for plan in plans} for plans in (stored, calculated))
    changes = [Change(plan, "removed") for key, plan in before.items() if key not in after]
    changes += [Change(plan, "kept" if key in before else "added") for key, plan in after.items()]
    return sorted(changes, key=lambda change: change.plan.start)


def as_json(changes: Sequence[Change]) -> list[dict[str, str]]:
    return [chain_view.plans_json([plan])[0] | {"change": fate} for plan, fate in changes]


def as_table(changes: Sequence[Change], rules: Rules) -> Table:
    table = new_table("", "#", *chain_view.PLAN_HEADERS, numeric=chain_view.NUMERIC)
    number = 0
    for plan, fate in changes:
        mark, style = MARKS[fate]
        number += fate != "removed"
        table.add_row(mark, "" if fate == "removed" else str(number), *chain_view.plan_cells(plan, rules), style=style)
    return table


def summary(changes: Sequence[Change]) -> str:
    counts = Counter(change.fate for change in changes)
    return f"Against the stored chain: {', '.join(f'{counts[fate]} {fate}' for fate in MARKS)}."
