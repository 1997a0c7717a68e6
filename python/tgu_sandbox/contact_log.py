"""Checks that no antenna was ever overbooked, with none of the product's own counting.

A trigger logs every version of every plan. The log is then replayed a transaction at a time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from tgu_bridge.chain import Station

INSTALL = """
create table sandbox.contact_log (
  entry bigint generated always as identity, xact xid8 default pg_current_xact_id(), at timestamptz default core.now(),
  plan_id uuid, status text, kpp_id text, contact_start timestamptz, contact_end timestamptz);

create function sandbox.log_contact() returns trigger language plpgsql security definer as $$
begin
  insert into sandbox.contact_log (plan_id, status, kpp_id, contact_start, contact_end)
  values (new.plan_id, new.status, new.kpp_id, new.contact_start, new.contact_end);
  return null;
end $$;

create trigger log_contact after insert or update on tgu.planned_plan
for each row execute function sandbox.log_contact();
"""

# A transaction that takes an antenna which another gave up writes its last entry after that one has committed.
READ = "select *, max(entry) over (partition by xact) as step from sandbox.contact_log order by step, entry"

COMMITTED = {"ISSUING", "WAITING_DECISION", "START_AMBIGUOUS", "ACCEPTED"}


def overbookings(log: Iterable[Any], stations: Mapping[str, Station]) -> Iterator[str]:
    """A line for each transaction of the rows of READ, and each station that it left overbooked."""
    plans: dict[str, dict[object, Any]] = defaultdict(dict)
    for _, group in groupby(log, lambda entry: entry.step):
        entries = list(group)
        now = entries[-1].at
        for entry in entries:
            plans[entry.kpp_id][entry.plan_id] = entry
        for name in sorted({entry.kpp_id for entry in entries} & stations.keys()):
            held = [plan for plan in plans[name].values() if _holds_antenna(plan, now)]
            if excess := _excess(name, stations[name], [(plan.contact_start, plan.contact_end) for plan in held]):
                yield f"as of {now}, {excess}"


def overbooked_uploads(plans: Sequence[Mapping[str, str]], stations: Mapping[str, Station]) -> Iterator[str]:
    """The same check of what reached the gateway, given each process's variables."""
    for name, station in stations.items():
        contacts = [
            (datetime.fromisoformat(plan["contactStartTime"]), datetime.fromisoformat(plan["contactEndTime"]))
            for plan in plans
            if plan["kppId"] == name
        ]
        if excess := _excess(name, station, contacts):
            yield f"at the gateway, {excess}"


def _holds_antenna(plan: Any, now: datetime) -> bool:
    return plan.status in COMMITTED or (plan.status == "PLANNED" and plan.contact_start > now)


def _excess(name: str, station: Station, contacts: Iterable[tuple[datetime, datetime]]) -> str | None:
    held = 0
    for moment, step in sorted(
        edge for start, end in contacts for edge in ((start, 1), (end + station.turnaround, -1))
    ):
        held += step
        if held > station.antennas:
            return f"{name} needed more than its {station.antennas} antennas at {moment}"
    return None
