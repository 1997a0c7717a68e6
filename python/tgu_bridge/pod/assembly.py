"""A pod: its roles side by side, each restarted when it fails, until a signal stops them."""

import asyncio
import gc
import secrets
import signal
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial

import psycopg
import structlog
from confluent_kafka import KafkaException
from pydantic_settings import BaseSettings

from tgu_bridge.db.connection import Database, cause_of, connection_options
from tgu_bridge.errors import UserError
from tgu_bridge.http.app import API_ROUTERS, Server, api_database, bind, create_app, monitoring_database
from tgu_bridge.liveness import Liveness
from tgu_bridge.logs import describe
from tgu_bridge.pod.consumer import TopicConsumer
from tgu_bridge.pod.fleet import fleet_job
from tgu_bridge.pod.forecast import forecast_job
from tgu_bridge.pod.heartbeat import beat, wait_for_schema
from tgu_bridge.pod.issuer import Issuer
from tgu_bridge.pod.jobs import JobKind, JobWorker
from tgu_bridge.pod.lookup import lookup_job
from tgu_bridge.pod.manual_routes import manual_router
from tgu_bridge.pod.rebuild import rebuild_job
from tgu_bridge.pod.refresh import refresh_job
from tgu_bridge.pod.relay import Relay
from tgu_bridge.pod.roles import KAFKA_ROLES
from tgu_bridge.pod.sync import sync_job
from tgu_bridge.pod.topics import INBOUND
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.services.ballistics import Ballistics
from tgu_bridge.services.camunda import Camunda
from tgu_bridge.services.kafka import check_properties
from tgu_bridge.services.nsi import Nsi
from tgu_bridge.services.opportunities import Opportunities
from tgu_bridge.services.zeebe import Zeebe
from tgu_bridge.settings import (
    BallisticsSettings,
    DatabaseSettings,
    HttpSettings,
    KafkaSettings,
    NsiSettings,
    OpportunitiesSettings,
    ZeebeSettings,
    load,
)

RESTART_SECONDS = 1
STOPPED_SECONDS = 120
"""A loop has stopped when it is this long overdue. One that calls Zeebe gets that call's time as well."""
REPORT_GRACE_SECONDS = 10
"""How long after the last Zeebe call could have ended a stopping pod still tries to report it."""

OUTAGES = (psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction, KafkaException)
"""These restart a loop with one line in the log. Any other error is a fault here, and gets its traceback."""

Loop = Callable[[], Awaitable[None]]

log = structlog.get_logger()


def first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return cause_of(error) if isinstance(error, psycopg.Error) else describe(error)


def check_settings(roles: Sequence[str]) -> None:
    """Name every wrong or missing variable at once, before anything is opened."""
    needed: dict[type[BaseSettings], bool] = {
        DatabaseSettings: True,
        NsiSettings: "sync" in roles,
        BallisticsSettings: "refresh" in roles,
        OpportunitiesSettings: "forecast" in roles or "http" in roles,
        KafkaSettings: any(role in roles for role in KAFKA_ROLES),
        ZeebeSettings: "issue" in roles,
        HttpSettings: True,
    }
    problems: list[str] = []
    for group in filter(needed.get, needed):
        try:
            load(group)
        except UserError as error:
            problems += str(error).split("; ")
    if problems:
        raise UserError("; ".join(dict.fromkeys(problems)))
    if needed[KafkaSettings]:
        check_properties(load(KafkaSettings))


class Pod(AsyncExitStack):
    def __init__(self, roles: Sequence[str]) -> None:
        super().__init__()
        check_settings(roles)
        can_forecast = "forecast" in roles and load(OpportunitiesSettings).opportunities_url
        self.roles = [role for role in roles if role != "forecast" or can_forecast]
        if not self.roles:
            raise UserError("TGU_OPPORTUNITIES_URL: not set")
        self.id = f"{socket.gethostname()[:50]}-{secrets.token_hex(3)}"
        self.settings = load(DatabaseSettings)
        self.wakeups = Wakeups(self.settings.poll_seconds)
        url, timeout = self.settings.database_url.get_secret_value(), self.settings.database_timeout_seconds
        self.database = Database(url, self.id, size=len(roles) + 3, timeout_seconds=timeout)
        self.liveness = Liveness(STOPPED_SECONDS)
        self.grace_seconds: float = REPORT_GRACE_SECONDS

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self.wakeups.stop)

        async with self:
            await self.enter_async_context(self.database)
            serving, server = await self.start_http()
            loops = await self.open_roles()
            # What is loaded by now stays. Searching it for garbage again and again would stall every loop.
            gc.freeze()
            listen_url = (self.settings.database_listen_url or self.settings.database_url).get_secret_value()
            listen = partial(self.wakeups.listen, connection_options(listen_url, self.id))

            listening = asyncio.create_task(self.keep_running("listen", listen))
            working = [asyncio.create_task(self.keep_running(role, loop)) for role, loop in loops.items()]
            await self.wakeups.stopping.wait()

            log.info("stopping")
            server.should_exit = True
            listening.cancel()
            _, stuck = await asyncio.wait([serving, listening, *working], timeout=self.grace_seconds)
            for task in stuck:
                task.cancel()
            log.info("stopped", unfinished_roles=len(stuck))

    async def keep_running(self, role: str, loop: Loop) -> None:
        with self.liveness.watching(role):
            while await wait_for_schema(self.database, self.wakeups):
                try:
                    await loop()
                except* OUTAGES as outages:
                    log.warning("restarting", role=role, cause=first_cause(outages))
                except* Exception:
                    log.exception("restarting", role=role)
                await self.wakeups.pause(RESTART_SECONDS)

    async def open_roles(self) -> dict[str, Loop]:
        def worker(kind: JobKind) -> Loop:
            return lambda: JobWorker(kind, self.database, self.wakeups, self.id).run()

        loops: dict[str, Loop] = {"heartbeat": partial(beat, self.database, self.wakeups, self.id, self.roles)}
        if "sync" in self.roles:
            loops["sync"] = worker(sync_job(await self.enter_async_context(Nsi(load(NsiSettings)))))
        if "refresh" in self.roles:
            loops["refresh"] = worker(refresh_job(await self.open_ballistics()))
        if "rebuild" in self.roles:
            loops["rebuild"] = worker(rebuild_job())
            loops["fleet"] = worker(fleet_job())
        if "issue" in self.roles:
            loops["issue"] = (await self.open_issuer()).run
            if (zeebe := load(ZeebeSettings)).camunda_url:
                loops["lookup"] = worker(lookup_job(await self.enter_async_context(Camunda(zeebe))))
        if "forecast" in self.roles:
            loops["forecast"] = worker(forecast_job(await self.open_opportunities()))
        if "outbox" in self.roles:
            loops["outbox"] = Relay(load(KafkaSettings), self.database, self.wakeups, self.id).run
        for inbound in INBOUND:
            if inbound.role in self.roles:
                loops[inbound.role] = TopicConsumer(inbound, load(KafkaSettings), self.database, self.wakeups).run
        return loops

    async def open_ballistics(self) -> Ballistics:
        return await self.enter_async_context(Ballistics(load(BallisticsSettings)))

    async def open_opportunities(self) -> Opportunities:
        return await self.enter_async_context(Opportunities(load(OpportunitiesSettings)))

    async def open_issuer(self) -> Issuer:
        zeebe = await self.enter_async_context(Zeebe(load(ZeebeSettings)))
        self.grace_seconds = zeebe.settings.zeebe_timeout_seconds + REPORT_GRACE_SECONDS
        self.liveness.patience_seconds = STOPPED_SECONDS + zeebe.settings.zeebe_timeout_seconds
        return Issuer(self.database, zeebe, self.wakeups, self.id)

    async def start_http(self) -> tuple[asyncio.Task[None], Server]:
        settings = load(HttpSettings)
        routers = list(API_ROUTERS) if "http" in self.roles else []
        if routers and settings.test_controller_enabled:
            routers.append(manual_router(await self.open_issuer(), await self.open_ballistics()))
        listener = bind(settings)
        api = await self.enter_async_context(api_database(self.settings, self.id))
        monitor = await self.enter_async_context(monitoring_database(self.settings, self.id))
        # A client of its own, so that no search queues behind the forecasts.
        can_search = routers and load(OpportunitiesSettings).opportunities_url
        service = await self.open_opportunities() if can_search else None
        app = create_app(settings, routers, api=api, monitor=monitor, liveness=self.liveness, opportunities=service)
        server = Server(app)
        log.info("started", pod=self.id, roles=self.roles, http_port=listener.getsockname()[1])
        return asyncio.create_task(server.serve([listener])), server
