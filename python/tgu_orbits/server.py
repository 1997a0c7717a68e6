"""NSI, ballistics and opportunities over HTTP."""

import asyncio
import hmac
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, generate_latest

from tgu_orbits import replies
from tgu_orbits.catalogue import Catalogue
from tgu_orbits.spacecraft import iso

NSI_PATH = "/nsi/platforms"
PASSES_PATH = r"/api/satellites/{norad_id:\d{1,18}}/rva"
OPPORTUNITIES_PATH = "/api/opportunities"
MAX_WAITING_PASSES = 1024
MAX_WAITING_SEARCHES = 16
BODY_TIMEOUT_SECONDS = 30
LISTED = 100  # spacecraft named in a health report


class Workers:
    """Threads of its own for one kind of work, so that health checks and the other kind never queue behind it."""

    def __init__(self, threads: int, max_waiting: int) -> None:
        self.pool = ThreadPoolExecutor(threads)
        self.room = max_waiting

    def __enter__(self) -> None:
        if not self.room:
            raise web.HTTPServiceUnavailable(text="too many requests are waiting", headers={"Retry-After": "2"})
        self.room -= 1

    def __exit__(self, *_: object) -> None:
        self.room += 1

    async def answer(self, body: Callable[[], str]) -> web.Response:
        return web.json_response(text=await asyncio.get_running_loop().run_in_executor(self.pool, body))


class Service:
    def __init__(self, catalogue: Catalogue, token: str | None) -> None:
        self.catalogue = catalogue
        self.token = token
        self.predicting, self.searching = Workers(1, MAX_WAITING_PASSES), Workers(2, MAX_WAITING_SEARCHES)
        self.registry = CollectorRegistry()
        self.answered = Counter(
            "tgu_orbits_requests", "Requests by route and status.", ["route", "status"], registry=self.registry
        )
        gauges: dict[str, tuple[str, Callable[[], float]]] = {
            "spacecraft": ("Spacecraft with elements.", lambda: len(catalogue.spacecraft)),
            "stale_elements": ("Spacecraft whose elements are too old.", lambda: len(catalogue.stale())),
            "failing_sources": (
                "Files and URLs whose latest version cannot be used.",
                lambda: sum(source.error is not None for source in catalogue.sources),
            ),
        }
        for name, (meaning, read) in gauges.items():
            Gauge(f"tgu_orbits_{name}", meaning, registry=self.registry).set_function(read)

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self.guard], client_max_size=replies.MAX_BODY_MEBIBYTES * 2**20)
        application.router.add_get(NSI_PATH, self.platforms)
        application.router.add_get(PASSES_PATH, self.passes)
        application.router.add_post(OPPORTUNITIES_PATH, self.opportunities)
        application.router.add_get("/health/{probe:live|ready}", self.health)
        application.router.add_get("/metrics", self.metrics)
        return application

    def admits(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        return self.token is None or (
            scheme.lower() == "bearer"
            and hmac.compare_digest(given.strip().encode(errors="replace"), self.token.encode())
        )

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        route = "none" if request.match_info.http_exception else request.match_info.handler.__name__
        try:
            if route != "health" and not self.admits(request):
                raise web.HTTPUnauthorized(text="send the token as a Bearer", headers={"WWW-Authenticate": "Bearer"})
            response = await handler(request)
        except Exception as error:
            self.answered.labels(route, error.status if isinstance(error, web.HTTPException) else 500).inc()
            raise
        self.answered.labels(route, response.status).inc()
        return response

    async def platforms(self, _: web.Request) -> web.Response:
        fleet, forecaster = self.catalogue.spacecraft.values(), self.catalogue.forecaster
        with self.predicting:
            return await self.predicting.answer(lambda: replies.platforms(fleet, forecaster))

    async def passes(self, request: web.Request) -> web.Response:
        asked, predictor = replies.asked_passes(request, self.catalogue.spacecraft), self.catalogue.predictor
        with self.predicting:
            return await self.predicting.answer(lambda: replies.passes(predictor.table(*asked), predictor.stations))

    async def opportunities(self, request: web.Request) -> web.Response:
        with self.searching:
            try:
                body = await asyncio.wait_for(request.read(), BODY_TIMEOUT_SECONDS)
            except TimeoutError:
                raise web.HTTPRequestTimeout from None
            return await self.searching.answer(lambda: replies.opportunities(body, self.catalogue.forecaster))

    async def health(self, request: web.Request) -> web.Response:
        """Always 200: old elements serve a fleet better than none, so neither probe takes the service away."""
        catalogue, stale = self.catalogue, self.catalogue.stale()
        missing = catalogue.forecaster.without_elements
        troubled = stale or missing or any(source.error for source in catalogue.sources)
        report: dict[str, Any] = {"status": "DEGRADED" if troubled else "UP"}
        if self.admits(request):
            report["sources"] = {
                source.name: {"count": len(source.value), "loadedAt": iso(source.loaded_at), "error": source.error}
                for source in catalogue.sources
            }
            report["staleElements"] = {"count": len(stale), "noradIds": stale[:LISTED]}
            report["sensorsWithoutElements"] = {"count": len(missing), "noradIds": missing[:LISTED]}
        return web.json_response(report)

    async def metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})
