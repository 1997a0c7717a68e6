"""Checks of NSI, ballistics and opportunities: what they send, and what a pod makes of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from tgu_bridge.cli.doctor.findings import Finding
from tgu_bridge.db.connection import as_jsonb
from tgu_bridge.db.session import Session
from tgu_bridge.errors import BadInput
from tgu_bridge.services.ballistics import Ballistics
from tgu_bridge.services.nsi import Nsi
from tgu_bridge.services.opportunities import Opportunities, Search
from tgu_bridge.settings import BallisticsSettings, NsiSettings, OpportunitiesSettings, load
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.platforms import Platform
from tgu_bridge.wire.times import iso_utc

SHOWN_NAMES = 20
EQUATOR = "LINESTRING(-180 0, -90 0, 0 0, 90 0, 180 0)"

T = TypeVar("T")


def describe_fields(body: bytes, known: Sequence[str]) -> str:
    """Which of the fields that a pod reads any record has, and which others it passes over."""
    items = read_json(body)
    records = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    seen = {name for record in records for name in record}
    groups = {
        "found": [name for name in known if name in seen],
        "missing": [name for name in known if name not in seen],
        "ignored": [name[:40] for name in sorted(seen.difference(known))[:SHOWN_NAMES]],
    }
    return "Fields " + "; ".join(f"{label}: {', '.join(names) or 'none'}" for label, names in groups.items())


def parsed(parse: Callable[[bytes], T], body: bytes, known: Sequence[str]) -> tuple[T, str]:
    try:
        return parse(body), describe_fields(body, known)
    except BadInput as error:
        fields = ""
        with suppress(BadInput):
            fields = f". {describe_fields(body, known)}"
        raise BadInput(f"{error}{fields}") from None


async def check_opportunities() -> list[Finding]:
    """Asks about the equator, which every orbit crosses."""
    settings, now = load(OpportunitiesSettings), datetime.now(UTC)
    if settings.opportunities_url is None:
        return []
    async with Opportunities(settings) as service:
        found = await service.search(Search(area=EQUATOR, start=now, stop=now + timedelta(hours=3)))
    able = len({opportunity.spacecraft_id for opportunity in found})
    return [
        Finding("Opportunities", "ok" if able else "warn", f"{able} spacecraft can image the equator within 3 hours")
    ]


class Sources:
    """Ballistics is asked about a spacecraft that NSI allows, or else one that the database knows."""

    def __init__(self) -> None:
        self.session: Session | None = None
        self.norad_id: int | None = None

    async def check_nsi(self) -> list[Finding]:
        async with Nsi(load(NsiSettings)) as nsi:
            known = [field.alias or name for name, field in Platform.model_fields.items()]
            platforms, fields = parsed(nsi.parse, await nsi.fetch(), known)
        if self.session is None:
            return [Finding("NSI", "ok" if platforms else "warn", f"{len(platforms)} records", fields)]

        allowed = await self.session.call("ops.allowed_platforms", as_jsonb(platforms))
        if not allowed:
            statuses = ", ".join(sorted({str(platform.status) for platform in platforms})[:SHOWN_NAMES]) or "none"
            advice = f"Compare allowed_statuses with its statuses ({statuses}), and see validTo. {fields}"
            return [Finding("NSI", "fail", f"{len(platforms)} records, and no spacecraft is allowed", advice)]
        self.norad_id = allowed[0][0]
        return [Finding("NSI", "ok", f"{len(platforms)} records, {len(allowed)} spacecraft allowed", fields)]

    async def check_ballistics(self) -> list[Finding]:
        settings = load(BallisticsSettings)
        if self.session is None:
            return [Finding("Ballistics", "warn", "not tried: the database says what to ask for")]
        norad_id = self.norad_id or await self.session.value("ops.sample_spacecraft")
        if norad_id is None:
            return [Finding("Ballistics", "warn", "not tried: no spacecraft is known to ask about")]

        [(start, stop)] = await self.session.call("tgu.pass_window")
        async with Ballistics(settings) as ballistics:
            passes, fields = parsed(
                ballistics.parse, await ballistics.fetch(norad_id, start, stop), settings.pass_fields
            )
        if not passes:
            return [Finding("Ballistics", "warn", f"no passes of {norad_id} from {iso_utc(start)} to {iso_utc(stop)}")]

        stations, first = len(set(passes.stations)), next(iter(passes))
        finding = f"{len(passes)} passes of {norad_id} over {stations} stations, the first at {iso_utc(first.start)}"
        if any(window.end < start or window.start > stop for window in passes):
            advice = f"Some lie outside the period that was asked for: check TGU_WIRE_TIMEZONE. {fields}"
            return [Finding("Ballistics", "warn", finding, advice)]
        return [Finding("Ballistics", "ok", finding, fields)]
