"""A stand-in for the part of Camunda's REST API that the bridge reads. It shows what a stand-in gateway has run."""

import json
import re
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from tgu_sandbox.gateway import Gateway, Instance
from tgu_sandbox.processes import LOOPBACK


class CamundaApi(ThreadingHTTPServer):
    """Set `lagging` to hide every instance, as a stalled exporter does, or `status` to answer with that error."""

    request_queue_size = 128

    def __init__(self, gateway: Gateway) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.gateway = gateway
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.lagging = False
        self.status: HTTPStatus | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], name="camunda", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def exported(self) -> list[Instance]:
        return [] if self.lagging else list(self.gateway.instances)

    def instances(self, wanted: dict[str, Any]) -> list[dict[str, Any]]:
        def matches(instance: Instance) -> bool:
            return wanted.get("processDefinitionId", instance.process_id) == instance.process_id and all(
                json.dumps(instance.variables.get(variable["name"])) == variable["value"]
                for variable in wanted.get("variables", [])
            )

        return [
            {
                "processInstanceKey": str(instance.key),
                "processDefinitionId": instance.process_id,
                "state": instance.state,
                "hasIncident": instance.incident is not None,
            }
            for instance in filter(matches, self.exported())
        ]

    def incidents(self, key: int) -> list[dict[str, Any]] | None:
        if (instance := next((each for each in self.exported() if each.key == key), None)) is None:
            return None
        incident = {"errorType": "JOB_NO_RETRIES", "elementId": "sendSatellitePlan", "state": "ACTIVE"}
        return [incident | {"incidentKey": str(key + 1), "errorMessage": instance.incident}] * bool(instance.incident)

    def definitions(self, wanted: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            {"processDefinitionKey": str(latest.key), "processDefinitionId": process_id, "version": latest.version}
            for process_id, latest in self.gateway.definitions.items()
            if wanted.get("processDefinitionId", process_id) == process_id
        ]

    def search(self, path: str, query: dict[str, Any]) -> bytes | None:
        wanted = query.get("filter", {})
        items = None
        if path == "/v2/process-instances/search":
            items = self.instances(wanted)
        elif path == "/v2/process-definitions/search":
            items = self.definitions(wanted)
        elif found := re.fullmatch(r"/v2/process-instances/(\d+)/incidents/search", path):
            items = self.incidents(int(found[1]))
        if items is None:
            return None
        if wanted.get("tenantId", self.gateway.tenant_id) != self.gateway.tenant_id:
            items = []
        limit = query.get("page", {}).get("limit", 100)
        return json.dumps({"items": items[:limit], "page": {"totalItems": len(items)}}).encode()

    def document(self, path: str) -> bytes | None:
        latest = self.gateway.definitions.values()
        return {f"/v2/process-definitions/{each.key}/xml": each.document for each in latest}.get(path)


class _Handler(BaseHTTPRequestHandler):
    server: CamundaApi

    def do_GET(self) -> None:
        self.answer(self.server.document(self.path), "text/xml")

    def do_POST(self) -> None:
        query = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.answer(self.server.search(self.path, query), "application/json")

    def answer(self, body: bytes | None, content_type: str) -> None:
        if not self.server.gateway.admits(self.headers["Authorization"]):
            self.send_error(HTTPStatus.UNAUTHORIZED)
        elif self.server.status or body is None:
            self.send_error(self.server.status or HTTPStatus.NOT_FOUND)
        else:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass
