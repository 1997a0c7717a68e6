"""Puts the routes together, and serves them."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

import uvicorn
from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi
from psycopg import adapters
from psycopg.adapt import AdaptersMap

from tgu_bridge.db.connection import Database
from tgu_bridge.errors import UserError
from tgu_bridge.http import contacts, monitoring, planning
from tgu_bridge.http.console import routes as console
from tgu_bridge.http.guard import OPEN_PATHS, Guard
from tgu_bridge.http.imaging import grid, open_work, requests
from tgu_bridge.http.problems import report_problems
from tgu_bridge.http.routing import JsonAsIs
from tgu_bridge.http.stapi import catalogue, orders, search
from tgu_bridge.http.uploads import UploadLimits
from tgu_bridge.liveness import Liveness
from tgu_bridge.services.opportunities import Opportunities
from tgu_bridge.settings import DatabaseSettings, HttpSettings

API_ROUTERS = tuple(
    module.router for module in (planning, contacts, requests, open_work, grid, catalogue, search, orders, console)
)
MONITORING_SECONDS = 8
"""A probe gets its answer before Kubernetes or Prometheus give up, after ten seconds."""


def api_database(settings: DatabaseSettings, pod_id: str) -> Database:
    """A pool of its own, so that no number of readers delays a due plan."""
    context = AdaptersMap(adapters)
    context.register_loader("json", JsonAsIs)
    return Database(settings.database_url.get_secret_value(), pod_id, 4, context, settings.database_timeout_seconds)


def monitoring_database(settings: DatabaseSettings, pod_id: str) -> Database:
    """Another, so that no number of readers makes the pod unready. Gauges take one connection at most."""
    seconds = min(settings.database_timeout_seconds, MONITORING_SECONDS)
    return Database(settings.database_url.get_secret_value(), pod_id, size=2, timeout_seconds=seconds)


def create_app(
    settings: HttpSettings,
    routers: Sequence[APIRouter],
    *,
    api: Database,
    monitor: Database,
    liveness: Liveness,
    opportunities: Opportunities | None,
) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.database, app.state.monitoring_database, app.state.liveness = api, monitor, liveness
    app.state.opportunities = opportunities
    for router in (*routers, monitoring.router):
        app.include_router(router)
    app.add_middleware(UploadLimits)
    app.add_middleware(Guard, settings=settings)  # the last one added runs first
    report_problems(app)

    def describe() -> dict[str, object]:
        schema = get_openapi(title="tgu", version=version("tgu-bridge"), routes=app.routes)
        schema.setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        if settings.api_token or settings.api_read_token:
            for path, operations in schema["paths"].items():
                for operation in operations.values():
                    operation["security"] = [] if path in OPEN_PATHS else [{"token": []}]
        return schema

    app.openapi = describe  # type: ignore[method-assign]
    return app


def bind(settings: HttpSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.http_host else socket.AF_INET
    try:
        listener = socket.create_server((settings.http_host, settings.http_port), family=family)
    except OSError as error:
        raise UserError(f"TGU_HTTP_HOST and TGU_HTTP_PORT: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(
                app, lifespan="off", ws="none", log_config=None, access_log=False, timeout_graceful_shutdown=5
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The pod handles signals itself."""
        yield
