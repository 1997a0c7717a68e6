"""What a pod reads from its environment: one class per outside system. Business settings live in the database."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from tgu_bridge.errors import UserError
from tgu_bridge.wire.settings import WireSettings

PREFIX = "TGU_"
SECRETS_DIR = "TGU_SECRETS_DIR"

Settings = TypeVar("Settings", bound=BaseSettings)


def _check_database_url(url: SecretStr) -> SecretStr:
    """libpq's messages quote the URL, or the part of a password that it took for a host or a port."""
    with suppress(psycopg.Error):
        parts = conninfo_to_dict(url.get_secret_value())
        if "@" not in str(parts.get("host", ""))[1:] and re.fullmatch(r"[\d,]*", str(parts.get("port", ""))):
            return url
    raise ValueError("expected postgresql://user:password@host:port/database; percent-encode the password")


def _check_address(address: str) -> str:
    if not (found := re.fullmatch(r"[^/\s]+:(\d{1,5})", address)) or int(found[1]) > 65535:
        raise ValueError("expected host:port")
    return address


def _check_headers(headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
    if any(re.search(r"[\r\n\0]", name + text.get_secret_value()) for name, text in headers.items()):
        raise ValueError("a header must not hold a line break or a NUL")
    return headers


def _check_one_login(service: str, url: HttpUrl, headers: dict[str, SecretStr]) -> None:
    if url.username and "authorization" in map(str.lower, headers):
        raise ValueError(f"give a login in TGU_{service}_URL or an Authorization in TGU_{service}_HEADERS, not both")


DatabaseUrl = Annotated[SecretStr, AfterValidator(_check_database_url)]
Headers = Annotated[dict[str, SecretStr], AfterValidator(_check_headers), Field(default_factory=dict)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Concurrency = Annotated[int, Field(ge=1, le=1000)]
Token = Annotated[SecretStr, Field(min_length=1), BeforeValidator(str.strip)]
TopicName = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,240}$")]


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)


class LogSettings(Environment):
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"


class DatabaseSettings(Environment):
    database_url: DatabaseUrl
    database_listen_url: DatabaseUrl | None = None
    database_timeout_seconds: Seconds = 30
    poll_seconds: Annotated[float, Field(gt=0, le=60)] = 5


class FetchSettings(WireSettings):
    fetch_timeout_seconds: Seconds = 30


class NsiSettings(FetchSettings):
    nsi_url: HttpUrl
    nsi_headers: Headers

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        _check_one_login("NSI", self.nsi_url, self.nsi_headers)
        return self


class BallisticsSettings(FetchSettings):
    ballistics_url: HttpUrl
    ballistics_headers: Headers
    ballistics_concurrency: Concurrency = 16

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        _check_one_login("BALLISTICS", self.ballistics_url, self.ballistics_headers)
        return self


class OpportunitiesSettings(FetchSettings):
    opportunities_url: HttpUrl | None = None
    opportunities_headers: Headers

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        if self.opportunities_url:
            _check_one_login("OPPORTUNITIES", self.opportunities_url, self.opportunities_headers)
        return self


class KafkaSettings(WireSettings):
    kafka_bootstrap_servers: str
    kafka_properties: dict[str, SecretStr | bool | int] = Field(default_factory=dict)
    kafka_signals_topic: TopicName = "pcp.tgu.visibility-windows-changed.v1"
    kafka_signals_group: str = "tgu-signals"
    kafka_decisions_topic: TopicName = "pcp.tgu.satellite-plan-decision.v1"
    kafka_decisions_group: str = "tgu-decisions"
    kafka_routes_topic: TopicName = "pcp.route.georeference.v1"
    kafka_routes_group: str = "tgu-routes"
    kafka_status_topic: TopicName = "pcp.request.status.v1"
    kafka_plans_topic: TopicName = "pcp.tgu.plan-status.v1"


class ZeebeSettings(WireSettings):
    zeebe_address: Annotated[str, AfterValidator(_check_address)]
    zeebe_process_id: str = "createSatelliteMission"
    zeebe_timeout_seconds: Seconds = 15
    zeebe_concurrency: Concurrency = 32
    zeebe_tls: bool = False
    zeebe_ca_file: FilePath | None = None
    zeebe_oauth_url: HttpUrl | None = None
    zeebe_client_id: str | None = None
    zeebe_client_secret: SecretStr | None = None
    zeebe_audience: str = "zeebe-api"
    zeebe_scope: str | None = None
    zeebe_username: Annotated[str, Field(pattern=r"^[^:]+$")] | None = None
    zeebe_password: SecretStr | None = None
    zeebe_allow_plaintext: bool = False
    zeebe_tenant_id: str | None = None
    camunda_url: HttpUrl | None = None

    @property
    def must_hide_login(self) -> bool:
        return bool(self.zeebe_username or self.zeebe_oauth_url) and not self.zeebe_allow_plaintext

    @property
    def gateway_uses_tls(self) -> bool:
        return self.zeebe_tls or self.zeebe_ca_file is not None or self.must_hide_login

    @model_validator(mode="after")
    def _credentials_are_whole(self) -> Self:
        given = [value is not None for value in (self.zeebe_oauth_url, self.zeebe_client_id, self.zeebe_client_secret)]
        if any(given) and not all(given):
            raise ValueError("OAuth needs all of TGU_ZEEBE_OAUTH_URL, TGU_ZEEBE_CLIENT_ID and TGU_ZEEBE_CLIENT_SECRET")
        if (self.zeebe_username is None) != (self.zeebe_password is None):
            raise ValueError("Basic auth needs both TGU_ZEEBE_USERNAME and TGU_ZEEBE_PASSWORD")
        if self.zeebe_username and self.zeebe_oauth_url:
            raise ValueError("give TGU_ZEEBE_USERNAME or TGU_ZEEBE_OAUTH_URL, not both")
        return self

    @model_validator(mode="after")
    def _credentials_travel_safely(self) -> Self:
        for name, url in {"TGU_ZEEBE_OAUTH_URL": self.zeebe_oauth_url, "TGU_CAMUNDA_URL": self.camunda_url}.items():
            if url and (url.username or url.password):
                raise ValueError(f"{name}: expected no login in the URL; it has variables of its own")
            waived = name == "TGU_ZEEBE_OAUTH_URL" and os.environ.get("OAUTHLIB_INSECURE_TRANSPORT")
            if url and url.scheme == "http" and self.must_hide_login and not waived:
                raise ValueError(f"{name}: expected https, unless TGU_ZEEBE_ALLOW_PLAINTEXT=true is set")
        if self.zeebe_ca_file and not os.access(self.zeebe_ca_file, os.R_OK):
            raise ValueError(f"TGU_ZEEBE_CA_FILE: cannot read {self.zeebe_ca_file}")
        return self


class HttpSettings(WireSettings):
    http_host: str = "127.0.0.1"
    http_port: Annotated[int, Field(ge=0, le=65535)] = 8080
    api_token: Token | None = None
    api_read_token: Token | None = None
    test_controller_enabled: bool = False

    @model_validator(mode="after")
    def _open_only_on_loopback(self) -> Self:
        if not (self.api_token or self.api_read_token or is_loopback(self.http_host)):
            raise ValueError(f"TGU_HTTP_HOST={self.http_host} is not loopback, so TGU_API_TOKEN must be set")
        if self.api_token and self.api_token == self.api_read_token:
            raise ValueError("TGU_API_READ_TOKEN must differ from TGU_API_TOKEN")
        return self


GROUPS = (
    LogSettings,
    DatabaseSettings,
    NsiSettings,
    BallisticsSettings,
    OpportunitiesSettings,
    KafkaSettings,
    ZeebeSettings,
    HttpSettings,
)
VARIABLES = {SECRETS_DIR} | {PREFIX + name.upper() for group in GROUPS for name in group.model_fields}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def load(group: type[Settings]) -> Settings:
    """The settings, or one line that names each wrong variable and never its value."""
    secrets = os.environ.get(SECRETS_DIR) or None
    if secrets and not Path(secrets).is_dir():
        raise UserError(f"{SECRETS_DIR}: {secrets} is not a folder")
    try:
        return group(_secrets_dir=secrets)
    except SettingsError as error:
        name = next(name for name in group.model_fields if f'"{name}"' in str(error))
        unreadable = isinstance(error.__cause__, OSError | UnicodeDecodeError)
        cause = "cannot read its file" if unreadable else "expected a JSON object"
        raise UserError(f"{PREFIX}{name.upper()}: {cause}") from None
    except ValidationError as error:
        problems = []
        for problem in error.errors(include_input=False):
            cause = "not set" if problem["type"] == "missing" else problem["msg"].removeprefix("Value error, ")
            problems.append(f"{PREFIX}{str(problem['loc'][0]).upper()}: {cause}" if problem["loc"] else cause)
        raise UserError("; ".join(problems)) from None


def refuse_misspelt_variables() -> None:
    """Only near misses, because Kubernetes adds TGU_* variables of its own for a service named tgu."""
    for name in sorted(os.environ.keys() - VARIABLES):
        if name.startswith(PREFIX) and (meant := get_close_matches(name, VARIABLES, n=1, cutoff=0.9)):
            raise UserError(f"{name} is no setting. Did you mean {meant[0]}?")
