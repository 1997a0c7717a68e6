"""The services of `tgu-orbits serve`, in a thread and with faults to switch on."""

import asyncio
import json
import os
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from enum import StrEnum, auto
from typing import Any, Self

from aiohttp import web

from tgu_bridge.errors import UserError
from tgu_orbits import replies
from tgu_orbits.opportunities import Forecaster
from tgu_orbits.passes import PassPredictor
from tgu_orbits.sensors import Sensor
from tgu_orbits.server import NSI_PATH, OPPORTUNITIES_PATH, PASSES_PATH
from tgu_orbits.spacecraft import Spacecraft
from tgu_orbits.stations import Station
from tgu_sandbox.constellation import sensor_of
from tgu_sandbox.orbit_updates import shift_passes
from tgu_sandbox.processes import LOOPBACK

OVERSIZED_MEBIBYTES = 1024
JSON = "application/json"

# Whose reply a fault or an override is for: one of these, or a spacecraft's noradId.
NSI = "nsi"
BALLISTICS = "ballistics"
OPPORTUNITIES = "opportunities"


class Fault(StrEnum):
    HANG = auto()  # until the fault is cleared or the caller gives up
    ERROR = auto()  # HTTP 500
    GARBAGE = auto()
    EMPTY = auto()
    LATER_HALF = auto()  # of the true list, as valid JSON
    OVERSIZED = auto()  # a streamed list, for as long as the caller reads it, up to OVERSIZED_MEBIBYTES


class Ballistics:
    """The three services on one port. `faults` and `replies` may be changed at any time.

    They and `requests` are keyed by NSI, BALLISTICS, OPPORTUNITIES or a noradId; a spacecraft's own entry comes first.
    A reply is bytes, sent as they are, or a value to send as JSON.
    """

    nsi_url: str
    ballistics_url: str

    def __init__(
        self,
        spacecraft: Iterable[Spacecraft],
        stations: Sequence[Station],
        port: int = 0,
        sensors: Iterable[Sensor] | None = None,
    ) -> None:
        self.spacecraft = {craft.norad_id: craft for craft in spacecraft}
        self.predictor = PassPredictor(stations)
        if sensors is None:
            sensors = filter(None, map(sensor_of, self.spacecraft.values()))
        self.forecaster = Forecaster(self.spacecraft.values(), sensors)
        self.faults: dict[str | int, Fault] = {}
        self.replies: dict[str | int, Any] = {}
        self.requests: Counter[str | int] = Counter()
        self._orbit_update = (0, 0)
        self._port = port

    def __enter__(self) -> Self:
        try:
            listener = socket.create_server((LOOPBACK, self._port), backlog=1024)
        except OSError as error:
            raise UserError(f"cannot listen on port {self._port}: {os.strerror(error.errno or 0)}") from None
        self.ballistics_url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        self.nsi_url = self.ballistics_url + NSI_PATH
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener)], name=BALLISTICS, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set_result(None)
        self._thread.join()

    def update_orbits(self, seed: int, max_seconds: int = 5) -> None:
        """From now on each pass lies up to `max_seconds` from its true time, differently for each seed."""
        self._orbit_update = (seed, max_seconds)

    def heal(self) -> None:
        self.faults.clear()
        self.replies.clear()

    async def _serve(self, listener: socket.socket) -> None:
        application = web.Application(client_max_size=replies.MAX_BODY_MEBIBYTES * 2**20)
        application.router.add_get(NSI_PATH, self._platforms)
        application.router.add_get(PASSES_PATH, self._passes)
        application.router.add_post(OPPORTUNITIES_PATH, self._opportunities)
        runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=1024).start()
        await asyncio.wrap_future(self._closing)
        await runner.cleanup()

    async def _platforms(self, request: web.Request) -> web.StreamResponse:
        return await self._answer(request, [NSI], lambda: replies.platforms(self.spacecraft.values(), self.forecaster))

    async def _opportunities(self, request: web.Request) -> web.StreamResponse:
        body = await request.read()
        return await self._answer(request, [OPPORTUNITIES], lambda: replies.opportunities(body, self.forecaster))

    async def _passes(self, request: web.Request) -> web.StreamResponse:
        norad_id = int(request.match_info["norad_id"])
        return await self._answer(request, [norad_id, BALLISTICS], lambda: self._predict(norad_id, request))

    async def _answer(self, request: web.Request, keys: list[str | int], body: Callable[[], str]) -> web.StreamResponse:
        self.requests.update(keys)
        while (fault := next(filter(None, map(self.faults.get, keys)), None)) == Fault.HANG:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        match fault:
            case Fault.ERROR:
                raise web.HTTPInternalServerError
            case Fault.GARBAGE:
                return web.Response(body=b"<html>\xff\x00 down for maintenance", content_type=JSON)
            case Fault.EMPTY:
                return web.json_response([])
            case Fault.LATER_HALF:
                whole = json.loads(body())
                return web.json_response(whole[len(whole) // 2 :])
            case Fault.OVERSIZED:
                return await _flood(request)
        for key in keys:
            with suppress(KeyError):
                reply = self.replies[key]
                return web.Response(
                    body=reply if isinstance(reply, bytes) else json.dumps(reply).encode(), content_type=JSON
                )
        return web.json_response(text=body())

    def _predict(self, norad_id: int, request: web.Request) -> str:
        table = self.predictor.table(*replies.asked_passes(request, self.spacecraft))
        return replies.passes(shift_passes(table, norad_id, *self._orbit_update), self.predictor.stations)


async def _flood(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": JSON})
    mebibyte = b"{}, " * 2**18
    with suppress(ConnectionError):
        await response.prepare(request)
        await response.write(b"[")
        for _ in range(OVERSIZED_MEBIBYTES):
            await response.write(mebibyte)
        await response.write(b"{}]")
    return response
