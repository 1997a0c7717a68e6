"""Rows of tgu.planning_input as the calculation takes them, and its chains as the database stores them."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter

from tgu_bridge.chain import Boundary, Hole, Network, Passes, Plan, Rules, Situation, Spacecraft
from tgu_bridge.chain.moments import to_times
from tgu_bridge.db.connection import Row

_HOLES = TypeAdapter(list[Hole])
_NETWORK = TypeAdapter(Network)


def read_spacecraft(row: Row) -> Spacecraft:
    planned = list(
        map(
            Plan,
            to_times(row.planned_starts),
            to_times(row.planned_ends),
            row.planned_kpp_ids,
            row.planned_end_kpp_ids,
            to_times(row.planned_contact_starts),
            to_times(row.planned_contact_ends),
        )
    )
    committed_end = Boundary(row.committed_end, row.committed_end_kpp_id, row.committed_contact_end)
    situation = Situation(
        now=row.now,
        passes=Passes(row.pass_kpp_ids, row.pass_starts, row.pass_ends),
        planned=planned,
        reopened=planned[0] if row.first_is_reopened else None,
        committed_end=committed_end if row.committed_end else None,
        spent_starts=to_times(row.spent_starts),
        spent_kpp_ids=row.spent_kpp_ids,
        holes=_HOLES.validate_python(row.holes) if row.holes else (),
    )
    rules = Rules(row.target, row.delta, row.lead, row.tolerance, row.max_contact, row.max_upload_ahead, row.priority)
    return Spacecraft(row.key, situation, rules)


def read_network(first_row: Row) -> Network:
    return _NETWORK.validate_python(first_row.network)


def read_fleet(rows: Sequence[Row]) -> tuple[list[Spacecraft], Network]:
    """From tgu.fleet_inputs."""
    fleet = sorted(map(read_spacecraft, rows), key=lambda spacecraft: spacecraft.id)
    return fleet, read_network(rows[0]) if rows else Network()


def as_links(plans: Iterable[Plan]) -> list[dict[str, Any]]:
    """Each as a tgu.link."""
    return [
        {
            "start_time": plan.start,
            "end_time": plan.end,
            "kpp_id": plan.kpp_id,
            "end_kpp_id": plan.end_kpp_id,
            "contact_start": plan.contact_start,
            "contact_end": plan.contact_end,
        }
        for plan in plans
    ]


def calculated_chain(row: Row, plans: Iterable[Plan]) -> dict[str, Any]:
    """A tgu.calculated_chain."""
    return {"key": row.key, "lease": row.lease, "revision": row.revision, "links": as_links(plans)}
