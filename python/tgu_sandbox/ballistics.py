"""NSI and ballistics over HTTP, from orbital elements, with faults to switch on."""

import asyncio
import json
import os
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import Any, Self

import numpy as np
from aiohttp import web

from tgu_bridge.errors import UserError
from tgu_orbits.passes import PassPredictor
from tgu_orbits.spacecraft import Spacecraft
from tgu_orbits.stations import Station
from tgu_sandbox.orbit_updates import shift_passes
from tgu_sandbox.processes import LOOPBACK

MAX_WINDOW = timedelta(days=62)
YEARS = range(1957, 2200)
OVERSIZED_MEBIBYTES = 1024
JSON = "application/json"

# Whose reply a fault or an override is for: one of these, or a spacecraft's noradId.
NSI = "nsi"
BALLISTICS = "ballistics"


class Fault(StrEnum):
    HANG = auto()  # until the fault is cleared or the caller gives up
    ERROR = auto()  # HTTP 500
    GARBAGE = auto()
    EMPTY = auto()
    OVERSIZED = auto()  # a streamed list, for as long as the caller reads it, up to OVERSIZED_MEBIBYTES


class Ballistics:
    """Both services on one port. `faults` and `replies` may be changed at any time.

    They and `requests` are keyed by NSI, BALLISTICS or a noradId; a spacecraft's own entry comes first.
    A reply is bytes, sent as they are, or a value to send as JSON.
    """

    nsi_url: str
    ballistics_url: str

    def __init__(self, spacecraft: Iterable[Spacecraft], stations: Sequence[Station], port: int = 0) -> None:
        self.spacecraft = {craft.norad_id: craft for craft in spacecraft}
        self.predictor = PassPredictor(stations)
        self.faults: dict[str | int, Fault] = {}
        self.replies: dict[str | int, Any] = {}
        self.requests: Counter[str | int] = Counter()
        self._station_ids = [json.dumps(station.id) for station in stations]
        self._orbit_update = (0, 0)
        self._port = port

    def __enter__(self) -> Self:
        try:
            listener = socket.create_server((LOOPBACK, self._port), backlog=1024)
        except OSError as error:
            raise UserError(f"cannot listen on port {self._port}: {os.strerror(error.errno or 0)}") from None
        self.ballistics_url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        self.nsi_url = f"{self.ballistics_url}/nsi/platforms"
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
        application = web.Application()
        application.router.add_get("/nsi/platforms", self._platforms)
        application.router.add_get(r"/api/satellites/{norad_id:\d{1,18}}/rva", self._passes)
        runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=1024).start()
        await asyncio.wrap_future(self._closing)
        await runner.cleanup()

    async def _platforms(self, request: web.Request) -> web.StreamResponse:
        return await self._answer(request, [NSI], lambda: json.dumps(list(map(_platform, self.spacecraft.values()))))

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
        if (craft := self.spacecraft.get(norad_id)) is None:
            raise web.HTTPNotFound(text=f"no elements for noradId {norad_id}")
        start, stop = _time(request, "timeStart"), _time(request, "timeStop")
        if not timedelta(0) < stop - start <= MAX_WINDOW:
            raise web.HTTPBadRequest(text=f"timeStop must be after timeStart, by at most {MAX_WINDOW.days} days")
        table = shift_passes(self.predictor.table(craft, start, stop), norad_id, *self._orbit_update)
        times = np.datetime_as_string(table[:, 1:].astype("datetime64[s]"), timezone="UTC").tolist()
        passes = (
            f'{{"stationId":{self._station_ids[station]},"startTime":"{rises}","endTime":"{sets}"}}'
            for station, (rises, sets) in zip(table[:, 0].tolist(), times, strict=True)
        )
        return f"[{','.join(passes)}]"


def _platform(craft: Spacecraft) -> dict[str, Any]:
    return {
        "noradId": craft.norad_id,
        "id": craft.norad_id,
        "businessKey": f"NORAD-{craft.norad_id}",
        "name": craft.name,
        "status": "ACTIVE",
        "mission": craft.survey_type,
        "validFrom": None,
        "validTo": None,
    }


def _time(request: web.Request, name: str) -> datetime:
    with suppress(KeyError, ValueError):
        time = datetime.fromisoformat(request.query[name])
        if time.year in YEARS:
            return time if time.tzinfo else time.replace(tzinfo=UTC)
    raise web.HTTPBadRequest(text=f"{name} must be a time like 2026-03-01T09:30:00, from {YEARS[0]} to {YEARS[-1]}")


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
