"""The checks of `tgu doctor`. They only read."""

import asyncio
from contextlib import AsyncExitStack

from tgu_bridge.cli.doctor.brokers import check_kafka
from tgu_bridge.cli.doctor.camunda import check_camunda
from tgu_bridge.cli.doctor.database import check_database, check_listen
from tgu_bridge.cli.doctor.findings import Finding, attempt
from tgu_bridge.cli.doctor.sources import Sources, check_opportunities
from tgu_bridge.db.session import Session
from tgu_bridge.settings import DatabaseSettings, HttpSettings, load, refuse_misspelt_variables


async def examine() -> list[Finding]:
    """Systems are tried side by side, so that their timeouts do not add up."""
    groups = await asyncio.gather(
        attempt("Settings", _check_settings(), "See docs/configuration.md."),
        _database_and_sources(),
        attempt("Opportunities", check_opportunities(), "Check TGU_OPPORTUNITIES_URL and _HEADERS."),
        attempt("Kafka", check_kafka(), "Check TGU_KAFKA_BOOTSTRAP_SERVERS, and TLS and SASL in TGU_KAFKA_PROPERTIES."),
        attempt("Zeebe", check_camunda(), "See docs/camunda.md. No plan is issued until the gateway answers."),
    )
    return [finding for group in groups for finding in group]


async def _check_settings() -> list[Finding]:
    refuse_misspelt_variables()
    settings = load(HttpSettings)
    return [Finding("Settings", "ok", f"times without a zone are in {settings.wire_timezone}")]


async def _database_and_sources() -> list[Finding]:
    sources = Sources()
    async with AsyncExitStack() as stack:

        async def open_database() -> list[Finding]:
            settings = load(DatabaseSettings)
            session = await stack.enter_async_context(Session(settings.database_url.get_secret_value()))
            await session.require_schema()
            sources.session = session
            listening = check_listen(session, settings)
            return await attempt("LISTEN", listening, "Check TGU_DATABASE_LISTEN_URL.") + await check_database(session)

        return [
            *await attempt("Database", open_database(), "Check TGU_DATABASE_URL, and `tgu db status`."),
            *await attempt(
                "NSI",
                sources.check_nsi(),
                "If it used to work, tell its owner. Else check TGU_NSI_URL and TGU_NSI_HEADERS.",
            ),
            *await attempt(
                "Ballistics",
                sources.check_ballistics(),
                "If it used to work, tell its owner. Else check TGU_BALLISTICS_URL, _HEADERS and _*_FIELD.",
            ),
        ]
