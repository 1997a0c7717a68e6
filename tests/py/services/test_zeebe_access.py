"""`tgu bpmn deploy`, and the TLS, logins and tenant that it shares with the pod."""

import asyncio
import json
import ssl
import subprocess
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

import grpc
import pytest
from pyzeebe.proto.gateway_pb2_grpc import add_GatewayServicer_to_server

from support.system import run_tgu
from tgu_bridge.project import BPMN_FILE
from tgu_bridge.services.zeebe import GatewayError, Zeebe
from tgu_bridge.settings import ZeebeSettings
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.processes import LOOPBACK

DEPLOYED = """Deployed createSatelliteMission as version 1.
It can be started by message, so that a start with an unknown outcome settles itself. In psql:
  update tgu.settings set start_by_message = true;
"""
BASIC = "Basic " + b64encode(b"tgu:hunter2").decode()


class WatchedGateway(Gateway):
    """Notes the Authorization header of each deployment."""

    def __init__(self):
        super().__init__()
        self.deployments = []

    def DeployResource(self, request, context):
        self.deployments.append(dict(context.invocation_metadata()).get("authorization"))
        return super().DeployResource(request, context)


class TokenEndpoint(BaseHTTPRequestHandler):
    """Takes the credentials one way only, and grants more scopes than were asked for, as Keycloak does."""

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.answering.wait()
        self.server.forms.append(form)
        known = {
            "body": (form.get("client_id"), form.get("client_secret")) == ("tgu", "hunter2"),
            "header": self.headers["Authorization"] == BASIC and "client_secret" not in form,
        }[self.server.credentials_in]
        token = {"access_token": f"for-{form['audience']}", "expires_in": self.server.life, "scope": "a profile email"}
        refusal = {"error": "invalid_client", "error_description": f"not {form.get('client_secret')}"}
        self.send_response(200 if known else 401)
        self.end_headers()
        self.wfile.write(json.dumps(token if known else refusal).encode())


@contextmanager
def serving_tokens(tls=None):
    with ThreadingHTTPServer((LOOPBACK, 0), TokenEndpoint) as server:
        server.credentials_in, server.life, server.forms, server.answering = "body", 300, [], threading.Event()
        server.answering.set()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{server.server_port}/token"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    request = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
        -subj /CN=test -addext subjectAltName=IP:{LOOPBACK} -keyout key.pem -out certificate.pem"""
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem"


@pytest.fixture
def gateway(certificate):
    """In plain text at `address`, and under TLS at `tls_address`."""
    pair = (certificate.with_name("key.pem").read_bytes(), certificate.read_bytes())
    with WatchedGateway() as gateway:
        server = grpc.server(ThreadPoolExecutor(2))
        add_GatewayServicer_to_server(gateway, server)
        port = server.add_secure_port(f"{LOOPBACK}:0", grpc.ssl_server_credentials([pair]))
        gateway.tls_address = f"{LOOPBACK}:{port}"
        server.start()
        yield gateway
        server.stop(None).wait()


@pytest.fixture
def tokens(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with serving_tokens(context) as server:
        yield server


@pytest.fixture
def oauth(certificate, gateway, tokens):
    """The arguments of `run_tgu` for a gateway behind OAuth, all but the secret."""
    return {
        "environment": {"REQUESTS_CA_BUNDLE": str(certificate), "no_proxy": LOOPBACK},
        "zeebe_address": gateway.tls_address,
        "zeebe_ca_file": certificate,
        "zeebe_oauth_url": tokens.url,
        "zeebe_client_id": "tgu",
    }


@pytest.fixture
async def keycloak(gateway, monkeypatch):
    """A client, and its token endpoint, in an installation with no TLS anywhere."""
    monkeypatch.setenv("no_proxy", LOOPBACK)
    gateway.authorization = "Bearer for-zeebe-api"
    gateway.deploy(BPMN_FILE)
    with serving_tokens() as tokens:
        settings = ZeebeSettings(
            zeebe_address=gateway.address,
            zeebe_oauth_url=tokens.url,
            zeebe_client_id="tgu",
            zeebe_client_secret="hunter2",
            zeebe_scope="a",
            zeebe_allow_plaintext=True,
        )
        async with Zeebe(settings) as zeebe:
            yield zeebe, tokens


def order(message_ttl_seconds=None):
    times = dict.fromkeys(("start_time", "end_time", "contact_start", "contact_end"), datetime.now(UTC))
    return SimpleNamespace(
        spacecraft_id="1", plan_id="p", attempt_id="a", kpp_id="A", message_ttl_seconds=message_ttl_seconds, **times
    )


def test_the_process_is_deployed_only_after_a_yes(gateway):
    declined = run_tgu("bpmn", "deploy", answer="n\n", zeebe_address=gateway.address)
    assert (declined.returncode, gateway.deployments) == (1, [])

    assert run_tgu("bpmn", "deploy", answer="y\n", zeebe_address=gateway.address).stdout.endswith(DEPLOYED)


def test_tls_trusts_the_given_authority_and_no_unknown_one(gateway, certificate):
    untrusted = run_tgu("bpmn", "deploy", "--yes", zeebe_address=gateway.tls_address, zeebe_tls=True)
    assert (untrusted.returncode, gateway.deployments) == (1, [])
    assert untrusted.stderr.splitlines()[-1].startswith(f"Error: the Zeebe gateway at {gateway.tls_address}")

    assert (
        run_tgu("bpmn", "deploy", "-y", zeebe_address=gateway.tls_address, zeebe_ca_file=certificate).stdout == DEPLOYED
    )


@pytest.mark.parametrize("place", ["body", "header"])
def test_client_credentials_buy_the_token_that_the_gateway_gets(gateway, oauth, tokens, place):
    tokens.credentials_in = place
    assert run_tgu("bpmn", "deploy", "--yes", **oauth, zeebe_client_secret="hunter2").stdout == DEPLOYED
    assert gateway.deployments == ["Bearer for-zeebe-api"]


def test_a_wrong_client_secret_is_reported_and_not_shown(gateway, oauth):
    done = run_tgu("bpmn", "deploy", "--yes", **oauth, zeebe_client_secret="hunter3")

    assert (done.returncode, gateway.deployments) == (1, [])
    assert "invalid_client" in done.stderr.splitlines()[-1]
    assert "hunter3" not in done.stderr


def test_a_password_goes_in_the_clear_only_if_that_is_allowed(gateway):
    login = {"zeebe_address": gateway.address, "zeebe_username": "tgu", "zeebe_password": "hunter2"}
    gateway.authorization = BASIC

    assert (run_tgu("bpmn", "deploy", "-y", **login).returncode, gateway.deployments) == (1, [])
    assert run_tgu("bpmn", "deploy", "-y", **login, zeebe_allow_plaintext=True).stdout == DEPLOYED


async def test_every_call_names_the_tenant(gateway):
    gateway.tenant_id = "optics"
    async with Zeebe(ZeebeSettings(zeebe_address=gateway.address, zeebe_tenant_id="optics")) as zeebe:
        await zeebe.deploy(BPMN_FILE.name, BPMN_FILE.read_bytes())
        assert [(await zeebe.start(order(ttl))).code for ttl in (None, 60)] == ["OK", "OK"]
    async with Zeebe(ZeebeSettings(zeebe_address=gateway.address)) as zeebe:
        assert (await zeebe.start(order())).code == "INVALID_ARGUMENT"


async def test_one_token_with_more_scopes_serves_many_calls(keycloak):
    zeebe, tokens = keycloak

    replies = await asyncio.gather(*(zeebe.start(order()) for _ in range(5)))

    assert {reply.code for reply in replies} == {"OK"}
    assert [form["scope"] for form in tokens.forms] == ["a"]


async def test_a_token_is_renewed_when_it_expires_or_is_refused(keycloak, gateway):
    zeebe, tokens = keycloak
    tokens.life = 0
    await zeebe.probe()
    tokens.life = 300
    await zeebe.probe()
    assert len(tokens.forms) == 2

    gateway.authorization = "Bearer another"
    with pytest.raises(GatewayError, match="UNAUTHENTICATED"):
        await zeebe.probe()
    gateway.authorization = None
    await zeebe.probe()
    assert len(tokens.forms) == 3


async def test_a_start_with_no_token_in_time_is_known_not_to_be_sent(keycloak, gateway):
    zeebe, tokens = keycloak
    zeebe.login.timeout_seconds = 0.2
    tokens.answering.clear()

    assert await zeebe.start(order()) == ("NOT_SENT", None, "OAuth did not answer within 0.2 s")
    assert gateway.calls == []
