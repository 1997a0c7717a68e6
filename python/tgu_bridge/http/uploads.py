"""Bounds what request bodies cost: the size of each, the time that it takes to arrive, and the size of all together."""

import asyncio

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tgu_bridge.http.problems import problem

MAX_BODY_BYTES = 16 * 2**20
MAX_HELD_BYTES = 4 * MAX_BODY_BYTES
SMALL_BODY_BYTES = 64 * 2**10
"""Always taken, so that large uploads shut out no ordinary request. The server buffers this much in any case."""
IDLE_SECONDS = 10
UPLOAD_SECONDS = 60

TOO_LARGE = f"the body is larger than {MAX_BODY_BYTES >> 20} MiB"


class UploadLimits:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        clock = asyncio.get_running_loop().time
        ends_at, received, complete = clock() + UPLOAD_SECONDS, 0, False

        async def receive_within_limits() -> Message:
            nonlocal received, complete
            try:
                async with asyncio.timeout_at(None if complete else min(clock() + IDLE_SECONDS, ends_at)):
                    message = await receive()
            except TimeoutError:
                cause = f"the body must arrive within {UPLOAD_SECONDS} s, with no pause of {IDLE_SECONDS} s"
                raise HTTPException(408, cause, {"Connection": "close"}) from None
            size, complete = len(message.get("body", b"")), not message.get("more_body")
            received += size
            self.held_bytes += size
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            if received > SMALL_BODY_BYTES and self.held_bytes > MAX_HELD_BYTES:
                raise HTTPException(503, "too many large bodies are being sent at once", {"Retry-After": "5"})
            return message

        too_large = int(Headers(scope=scope).get("content-length", 0)) > MAX_BODY_BYTES
        try:
            await (problem(413, TOO_LARGE) if too_large else self.app)(scope, receive_within_limits, send)
        finally:
            self.held_bytes -= received
