"""The Authorization header for Camunda, which is the same for gRPC and REST: none, Basic, or an OAuth token."""

import asyncio
import os
import ssl
import time
from base64 import b64encode
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, Field

from tgu_bridge.errors import BadInput, UserError
from tgu_bridge.services.fetching import Fetcher, FetchError, StatusError
from tgu_bridge.settings import ZeebeSettings
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.models import validate

RENEW_EARLY_SECONDS = 60


class Token(BaseModel):
    access_token: Annotated[str, Field(pattern=r"^[!-~]+$")]
    expires_in: float = 300


class TokenRefusal(BaseModel):
    """Only the code is shown, because a description may quote the secret."""

    error: Annotated[str, Field(pattern=r"^[a-z_]{1,40}$")]


def basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()


def trusted_authorities(settings: ZeebeSettings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    files = {"TGU_ZEEBE_CA_FILE": settings.zeebe_ca_file, "REQUESTS_CA_BUNDLE": os.environ.get("REQUESTS_CA_BUNDLE")}
    for variable, file in files.items():
        if file:
            try:
                context.load_verify_locations(file)
            except OSError:
                raise UserError(f"{variable}: cannot read a PEM certificate from {file}") from None
    return context


class CamundaLogin(Fetcher):
    def __init__(self, settings: ZeebeSettings) -> None:
        tls = trusted_authorities(settings) if settings.zeebe_oauth_url else True
        super().__init__("OAuth", {}, settings.zeebe_timeout_seconds, tls=tls, through_proxy=True)
        self.settings = settings
        self.renewing = asyncio.Lock()
        self.bearer = ""
        self.renew_at = 0.0

    async def authorization(self) -> dict[str, str]:
        """The header, if there is one. Raises UserError if no token is to be had."""
        settings = self.settings
        if settings.zeebe_username and settings.zeebe_password:
            return {"authorization": basic(settings.zeebe_username, settings.zeebe_password.get_secret_value())}
        if not (settings.zeebe_client_id and settings.zeebe_client_secret):
            return {}
        try:
            async with asyncio.timeout(self.timeout_seconds), self.renewing:
                if time.monotonic() >= self.renew_at:
                    await self.renew(settings.zeebe_client_id, settings.zeebe_client_secret.get_secret_value())
        except TimeoutError:
            raise FetchError(f"{self.service} did not answer within {self.timeout_seconds:g} s") from None
        return {"authorization": self.bearer}

    def forget_token(self) -> None:
        self.renew_at = 0

    async def renew(self, client_id: str, secret: str) -> None:
        asked_at = time.monotonic()
        try:
            token = validate(Token, read_json(await self.request_token(client_id, secret)))
        except BadInput as error:
            raise FetchError(f"{self.service} gave no token: {error}") from None
        except StatusError as error:
            with suppress(BadInput):
                raise FetchError(f"{error}: {validate(TokenRefusal, read_json(error.body)).error}") from None
            raise
        self.bearer = f"Bearer {token.access_token}"
        self.renew_at = asked_at + max(token.expires_in - RENEW_EARLY_SECONDS, token.expires_in / 2)

    async def request_token(self, client_id: str, secret: str) -> bytes:
        """Camunda documents the credentials in the body, but OAuth obliges a server only to take HTTP Basic."""
        url = str(self.settings.zeebe_oauth_url)
        form = {"grant_type": "client_credentials", "audience": self.settings.zeebe_audience}
        if self.settings.zeebe_scope:
            form["scope"] = self.settings.zeebe_scope
        try:
            return await self.request("POST", url, data=form | {"client_id": client_id, "client_secret": secret})
        except StatusError as error:
            if error.status not in (400, 401):
                raise
        return await self.request("POST", url, data=form, headers={"authorization": basic(client_id, secret)})
