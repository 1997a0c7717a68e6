"""Checks of PostgreSQL."""

import secrets

from tgu_bridge.cli.doctor.findings import Finding
from tgu_bridge.db.session import Session, connect
from tgu_bridge.settings import DatabaseSettings

NOTICE_SECONDS = 3


async def check_database(session: Session) -> list[Finding]:
    return [Finding(*row) for row in await session.call("ops.diagnosis")]


async def check_listen(session: Session, settings: DatabaseSettings) -> list[Finding]:
    """A pooler in transaction mode accepts LISTEN and then delivers nothing, so only a real notice proves it."""
    channel = f"tgu_doctor_{secrets.token_hex(8)}"
    async with await connect((settings.database_listen_url or settings.database_url).get_secret_value()) as listener:
        await listener.execute(f"listen {channel}")
        await session.call("pg_notify", channel, "")
        heard = [notice async for notice in listener.notifies(timeout=NOTICE_SECONDS, stop_after=1)]
        await listener.execute(f"unlisten {channel}")
    if heard:
        return [Finding("LISTEN", "ok", "notices arrive")]
    finding = f"no notice arrives, so pods find work up to {settings.poll_seconds:g} s late"
    return [Finding("LISTEN", "warn", finding, "Set TGU_DATABASE_LISTEN_URL to this same database, past the pooler.")]
