"""Who may send what. It runs before anything is parsed."""

import re
from base64 import b64decode
from contextlib import suppress
from secrets import compare_digest
from urllib.parse import urlsplit

from fastapi import Response
from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from tgu_bridge.http.problems import problem
from tgu_bridge.settings import HttpSettings, is_loopback
from tgu_bridge.wire.models import request_zone

OPEN_PATHS = ("/health/live", "/health/ready", "/metrics")
READING = ("GET", "HEAD")
SEARCHES = re.compile(r"/stapi/products/[^/]+/opportunities|/v1/open-work")
"""They change nothing, and take POST only for the size of their question."""


def offered_token(headers: Headers, method: str) -> bytes:
    """A bearer token; or, for reading, a Basic password, which is how a browser opens the console.

    A browser repeats Basic credentials on another site's behalf, so they never authorise a write.
    """
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip().encode("latin-1")
    if scheme.lower() == "basic" and method in READING:
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2]
    return b""


def matches(offered: bytes, token: SecretStr | None) -> bool:
    return token is not None and compare_digest(offered, token.get_secret_value().encode())


def is_from_this_machine(headers: Headers) -> bool:
    """False for what another site's page can make a browser send, DNS rebinding included."""
    host = headers.get("host", "")
    try:
        hostname = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return (
        is_loopback(hostname)
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )


class Guard:
    def __init__(self, app: ASGIApp, settings: HttpSettings) -> None:
        self.app = app
        self.settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_zone.set(self.settings.wire_timezone)
        refusal = self.refusal(Headers(scope=scope), scope["method"], scope["path"])
        await (refusal or self.app)(scope, receive, send)

    def refusal(self, headers: Headers, method: str, path: str) -> Response | None:
        write_token, read_token = self.settings.api_token, self.settings.api_read_token
        if not (write_token or read_token):
            if not is_from_this_machine(headers):
                return problem(403, "without TGU_API_TOKEN, only this machine's own programs and pages are served")
        elif path not in OPEN_PATHS and not matches(offered := offered_token(headers, method), write_token):
            if not matches(offered, read_token):
                challenge = {"WWW-Authenticate": 'Basic realm="tgu", Bearer realm="tgu"'}
                return problem(401, "send a token as `Authorization: Bearer …`", "Authorization", challenge)
            if method not in READING and not SEARCHES.fullmatch(path):
                return problem(403, "the read token cannot write", "Authorization")
        return None
