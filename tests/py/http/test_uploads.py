"""Uploads that stall, drip or come all at once."""

import asyncio
import http.client
from contextlib import ExitStack, closing

import httpx
import pytest
from fastapi import FastAPI, Request

from support.system import peak_mebibytes
from tgu_bridge.http import uploads
from tgu_bridge.http.problems import report_problems
from tgu_sandbox.pods import PodProcess

JSON = {"Content-Type": "application/json"}


def test_fifty_stalled_uploads_cost_little_and_shut_out_no_small_request(db):
    with PodProcess({"TGU_DATABASE_URL": db.url("tgu_bridge")}, only="http") as pod, ExitStack() as stack:
        pod.wait_until_ready()
        address = pod.url.removeprefix("http://")
        before, almost_all = peak_mebibytes(pod), b" " * (uploads.MAX_BODY_BYTES - 1)
        links = [stack.enter_context(closing(http.client.HTTPConnection(address, timeout=60))) for _ in range(50)]
        for link in links:
            link.request("POST", "/v1/requests", almost_all, JSON | {"Content-Length": uploads.MAX_BODY_BYTES})

        small = httpx.put(f"{pod.url}/v1/grid/settings", json={"cellSizeDegrees": 2}, trust_env=False)

        assert small.status_code == 200
        assert peak_mebibytes(pod) - before < 150
        assert {link.getresponse().status for link in links} == {408, 503}


@pytest.fixture
async def client(monkeypatch):
    monkeypatch.setattr(uploads, "UPLOAD_SECONDS", 1)
    app = FastAPI()
    report_problems(app)

    @app.post("/")
    async def measure(request: Request) -> int:
        return len(await request.body())

    async with httpx.AsyncClient(transport=httpx.ASGITransport(uploads.UploadLimits(app)), base_url="http://x") as made:
        yield made


async def test_a_body_that_drips_for_ever_is_cut_off(client):
    async def drip():
        while True:
            yield b" "
            await asyncio.sleep(0.05)

    assert (await client.post("/", content=drip())).status_code == 408


async def test_bodies_that_have_ended_count_no_more(client):
    body = b" " * uploads.MAX_BODY_BYTES
    assert [(await client.post("/", content=body)).json() for _ in range(6)] == [len(body)] * 6
