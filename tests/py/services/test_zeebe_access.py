"""`tgu bpmn deploy`, and the TLS and OAuth that it shares with the pod."""

import json
import ssl
import subprocess
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import grpc
import pytest
from pyzeebe.proto.gateway_pb2_grpc import add_GatewayServicer_to_server

from support.system import run_tgu
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.processes import LOOPBACK

DEPLOYED = "Deployed createSatelliteMission as version 1.\n"


class WatchedGateway(Gateway):
    """Notes the Authorization header of each deployment."""

    def __init__(self):
        super().__init__()
        self.deployments = []

    def DeployResource(self, request, context):
        self.deployments.append(dict(context.invocation_metadata()).get("authorization"))
        return super().DeployResource(request, context)


class TokenEndpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        known = self.headers["Authorization"] == "Basic " + b64encode(b"tgu:hunter2").decode()
        token = {"access_token": f"for-{form['audience']}", "token_type": "Bearer", "expires_in": 300}
        self.send_response(200 if known else 401)
        self.end_headers()
        self.wfile.write(json.dumps(token if known else {"error": "invalid_client"}).encode())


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
def oauth(certificate, gateway):
    """The arguments of `run_tgu` for a gateway behind OAuth, all but the secret."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with HTTPServer((LOOPBACK, 0), TokenEndpoint) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield {
            "environment": {"REQUESTS_CA_BUNDLE": str(certificate), "no_proxy": LOOPBACK},
            "zeebe_address": gateway.tls_address,
            "zeebe_ca_file": certificate,
            "zeebe_oauth_url": f"https://{LOOPBACK}:{server.server_port}/token",
            "zeebe_client_id": "tgu",
        }
        server.shutdown()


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


def test_client_credentials_buy_the_token_that_the_gateway_gets(gateway, oauth):
    assert run_tgu("bpmn", "deploy", "--yes", **oauth, zeebe_client_secret="hunter2").stdout == DEPLOYED
    assert gateway.deployments == ["Bearer for-zeebe-api"]


def test_a_wrong_client_secret_is_reported_and_not_shown(gateway, oauth):
    done = run_tgu("bpmn", "deploy", "--yes", **oauth, zeebe_client_secret="hunter3")

    assert (done.returncode, gateway.deployments) == (1, [])
    assert "invalid_client" in done.stderr.splitlines()[-1]
    assert "hunter3" not in done.stderr
