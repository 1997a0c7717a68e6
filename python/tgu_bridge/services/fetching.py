"""A bounded HTTP request, for NSI, ballistics and Camunda."""

import ssl
import time
from collections.abc import Mapping
from typing import Any, Self

import aiohttp
from pydantic import SecretStr

from tgu_bridge.errors import UserError
from tgu_bridge.logs import describe
from tgu_bridge.metrics import OUTSIDE_CALLS
from tgu_bridge.wire.passes import MAX_PAYLOAD_BYTES

MAX_ERROR_BYTES = 4096


class FetchError(UserError):
    """Its message never quotes the URL or a header: either may hold a secret."""


class StatusError(FetchError):
    """The service answered, but not with 200. `body` is the start of its answer."""

    def __init__(self, service: str, status: int, body: bytes) -> None:
        super().__init__(f"{service} answered HTTP {status}")
        self.status = status
        self.body = body


class NotFoundError(StatusError):
    """The service does not know what it was asked for."""


class Fetcher:
    def __init__(
        self,
        service: str,
        headers: Mapping[str, SecretStr],
        timeout_seconds: float,
        *,
        tls: ssl.SSLContext | bool = True,
        through_proxy: bool = False,
    ) -> None:
        self.service = service
        self.headers = {"Accept": "application/json"} | {
            name: text.get_secret_value() for name, text in headers.items()
        }
        self.timeout_seconds = timeout_seconds
        self.tls = tls
        self.through_proxy = through_proxy

    async def __aenter__(self) -> Self:
        self.session = aiohttp.ClientSession(
            headers=self.headers,
            timeout=aiohttp.ClientTimeout(total=self.timeout_seconds),
            connector=aiohttp.TCPConnector(limit=0, ssl=self.tls),
            trust_env=self.through_proxy,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def get(self, url: str, query: Mapping[str, str] | None = None) -> bytes:
        return await self.request("GET", url, params=query)

    async def request(self, method: str, url: str, **options: Any) -> bytes:
        began, result = time.monotonic(), "error"
        try:
            body = await self.read(method, url, **options)
            result = "ok"
            return body
        except TimeoutError:
            raise FetchError(f"{self.service} did not answer within {self.timeout_seconds:g} s") from None
        except aiohttp.ClientError as error:
            cause = describe(error) if isinstance(error, aiohttp.ClientConnectorError) else type(error).__name__
            raise FetchError(f"{self.service} is out of reach: {cause}") from None
        finally:
            OUTSIDE_CALLS.labels(self.service, result).observe(time.monotonic() - began)

    async def read(self, method: str, url: str, **options: Any) -> bytes:
        # A redirect would carry the headers to wherever it points.
        async with self.session.request(method, url, allow_redirects=False, **options) as response:
            if response.status != 200:
                failure = NotFoundError if response.status == 404 else StatusError
                raise failure(self.service, response.status, await response.content.read(MAX_ERROR_BYTES))
            body = bytearray()
            try:
                async for chunk in response.content.iter_chunked(2**16):
                    body += chunk
                    if max(len(body), response.content_length or 0) > MAX_PAYLOAD_BYTES:
                        raise FetchError(f"{self.service} answered with more than {MAX_PAYLOAD_BYTES >> 20} MiB")
                return bytes(body)
            finally:
                body.clear()  # an error's traceback would keep it until the job is reported
