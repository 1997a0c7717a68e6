"""What the service answers from: its files, read again when they change. A bad file leaves the last good one."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import structlog
from yarl import URL

from tgu_bridge.errors import UserError
from tgu_bridge.services.fetching import Fetcher
from tgu_bridge.wire import files
from tgu_orbits import elements
from tgu_orbits.opportunities import Forecaster
from tgu_orbits.passes import PassPredictor
from tgu_orbits.sensors import Sensor, read_sensors
from tgu_orbits.spacecraft import DAY, Spacecraft
from tgu_orbits.stations import Station, read_stations

LOOK_SECONDS = 1.0
FETCH_TIMEOUT_SECONDS = 60
RETRY_SECONDS = 900

T = TypeVar("T")
log = structlog.get_logger()


class Source(Generic[T]):
    """`value` is the last good content, and `error` why the latest is not in use."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.value: Sequence[T] = ()
        self.error: str | None = None
        self.loaded_at = 0.0

    def is_due(self) -> bool:
        raise NotImplementedError

    async def read(self) -> Sequence[T]:
        raise NotImplementedError

    async def load(self) -> None:
        self.value = await self.read()
        self.error, self.loaded_at = None, time.time()
        log.info("loaded", source=self.name, count=len(self.value))


class FileSource(Source[T]):
    def __init__(self, name: str, path: Path, reader: Callable[[Path], Sequence[T]]) -> None:
        super().__init__(name)
        self.path, self.reader = path, reader
        self.last_read = self.last_seen = self.signature()

    def signature(self) -> tuple[int, ...] | None:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return None

    def is_due(self) -> bool:
        """Only once it has stopped changing: half a file would pass for a smaller fleet."""
        before, self.last_seen = self.last_seen, self.signature()
        return before == self.last_seen != self.last_read

    async def read(self) -> Sequence[T]:
        self.last_read = self.signature()
        return await asyncio.to_thread(self.reader, self.path)


class UrlSource(Source[Spacecraft]):
    def __init__(self, url: str, every_seconds: float) -> None:
        super().__init__("elements")
        try:
            self.url, self.host = url, f"{URL(url).host}"
        except ValueError:
            raise UserError("--elements is not a valid URL") from None
        self.every_seconds = every_seconds
        self.tried_at = 0.0

    def is_due(self) -> bool:
        pause = min(self.every_seconds, RETRY_SECONDS) if self.error else self.every_seconds
        return time.monotonic() >= self.tried_at + pause

    async def read(self) -> Sequence[Spacecraft]:
        self.tried_at = time.monotonic()
        async with Fetcher(self.host, {}, FETCH_TIMEOUT_SECONDS) as fetcher:
            fetcher.session.headers["Accept"] = "*/*"
            body = await fetcher.get(self.url)
        with files.blame(self.host):  # the rest of the URL may hold a key
            return await asyncio.to_thread(elements.parse_elements, files.decode(body, elements.MAX_MEBIBYTES))


def element_source(place: str, fetch_every_seconds: float) -> Source[Spacecraft]:
    if place.lower().startswith(("http://", "https://")):
        return UrlSource(place, fetch_every_seconds)
    return FileSource("elements", Path(place), elements.read_elements)


class Catalogue:
    spacecraft: dict[int, Spacecraft]
    predictor: PassPredictor
    forecaster: Forecaster

    def __init__(self, orbits: Source[Spacecraft], stations: Path, sensors: Path | None, stale_days: float) -> None:
        self.elements = orbits
        self.stations: Source[Station] = FileSource("stations", stations, read_stations)
        self.sensors: Source[Sensor] | None = FileSource("sensors", sensors, read_sensors) if sensors else None
        self.sources: list[Source[Any]] = [source for source in (self.elements, self.stations, self.sensors) if source]
        self.stale_days = stale_days
        self._reported_stale: list[int] = []

    async def load(self) -> None:
        """The first time there is nothing to fall back on, so a bad source raises UserError."""
        for source in self.sources:
            await source.load()
        self._put_in_use()
        self._report_stale()

    async def keep_fresh(self) -> None:
        """Each source on its own, so that a slow download holds up no file."""

        async def watch(source: Source[Any]) -> None:
            while True:
                await asyncio.sleep(LOOK_SECONDS)
                if source.is_due():
                    try:
                        await source.load()
                        self._put_in_use()
                    except UserError as error:
                        source.error = str(error)
                        log.warning("keeping the last good version", source=source.name, cause=source.error)
                if source is self.elements:
                    self._report_stale()

        await asyncio.gather(*map(watch, self.sources))

    def stale(self) -> list[int]:
        """The spacecraft whose elements are too old to trust."""
        oldest = time.time() - self.stale_days * DAY
        return [norad_id for norad_id, epoch in self._epochs.items() if epoch < oldest]

    def _put_in_use(self) -> None:
        self.spacecraft = {craft.norad_id: craft for craft in self.elements.value}
        self._epochs = {craft.norad_id: craft.epoch.timestamp() for craft in self.elements.value}
        self.predictor = PassPredictor(self.stations.value)
        self.forecaster = Forecaster(self.elements.value, self.sensors.value if self.sensors else ())
        if missing := self.forecaster.without_elements:
            log.warning("sensors without elements", count=len(missing), norad_ids=missing[:20])

    def _report_stale(self) -> None:
        if (stale := self.stale()) and stale != self._reported_stale:
            log.warning("stale elements", older_than_days=self.stale_days, count=len(stale), norad_ids=stale[:20])
        self._reported_stale = stale
