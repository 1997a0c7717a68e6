import asyncio
import json
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from tgu_orbits import catalogue, replies, server
from tgu_sandbox.pods import clean_environment
from tgu_sandbox.processes import stop_process

SERVE = [Path(sys.executable).with_name("tgu-orbits"), "serve", "--elements=fleet.tle", "--stations=stations.csv"]
PASSES = "/api/satellites/90001/rva?timeStart=2026-03-01T00:00:00&timeStop=2026-03-02T00:00:00"
SEARCH = {"area": "POINT(15 78)", "from": "2026-03-01T00:00:00Z", "to": "2026-03-02T00:00:00Z"}


@pytest.fixture
def serving(folder, monkeypatch):
    monkeypatch.setattr(catalogue, "LOOK_SECONDS", 0.01)

    @asynccontextmanager
    async def serving(elements=folder / "fleet.tle", sensors=folder / "sensors.csv", stale_days=1e6):
        source = catalogue.element_source(str(elements), fetch_every_seconds=0.01)
        loaded = catalogue.Catalogue(source, folder / "stations.csv", sensors, stale_days)
        await loaded.load()
        watching = asyncio.create_task(loaded.keep_fresh())
        async with TestClient(TestServer(server.Service(loaded, None).application())) as client:
            yield client
        watching.cancel()

    return serving


async def get(client, path):
    return await (await client.get(path)).json()


async def health_once(client, holds):
    async with asyncio.timeout(20):
        while not holds(health := await get(client, "/health/ready")):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return health


async def test_a_changed_file_is_read_and_a_bad_one_leaves_the_last_good(serving, folder):
    async with serving() as client:
        (folder / "stations.csv").write_text("id,lat,lon\nMATERA,140.65,16.70\n")
        health = await health_once(client, lambda health: health["status"] == "DEGRADED")
        assert "line 2: latitude is 140.65" in health["sources"]["stations"]["error"]
        assert {each["stationId"] for each in await get(client, PASSES)} == {"MATERA"}
        assert "tgu_orbits_failing_sources 1.0" in await (await client.get("/metrics")).text()

        (folder / "stations.csv").write_text("id,lat,lon\nTROLL,-72.01,2.54\n")
        await health_once(client, lambda health: health["status"] == "UP")
        assert {each["stationId"] for each in await get(client, PASSES)} == {"TROLL"}


def test_a_file_that_is_still_growing_is_left_alone(folder):
    source = catalogue.element_source(str(folder / "fleet.tle"), 1)
    due = []
    for text in ("1", "1 9", "1 90"):
        (folder / "fleet.tle").write_text(text)
        due.append(source.is_due())
    assert [*due, source.is_due()] == [False, False, False, True]


async def test_elements_from_a_url_outlast_its_outage_and_its_key_stays_secret(serving, folder):
    lines = (folder / "fleet.tle").read_text().split("\n")
    reply = {"text": "\n".join(lines)}

    async def elements(_):
        return web.Response(**reply)

    application = web.Application()
    application.router.add_get("/gp", elements)
    async with TestServer(application) as source, serving(source.make_url("/gp?key=SECRET")) as client:
        for bad, cause in (({"text": "No GP data found"}, "no elements found"), ({"status": 503}, "HTTP 503")):
            reply = bad
            health = await health_once(client, lambda h, cause=cause: cause in str(h["sources"]["elements"]["error"]))
            assert (len(await get(client, server.NSI_PATH)), "SECRET" in json.dumps(health)) == (3, False)
        reply = {"text": "\n".join(lines[:3])}
        health = await health_once(client, lambda health: health["sources"]["elements"]["count"] == 1)
        assert health["sensorsWithoutElements"] == {"count": 1, "noradIds": [90003]}


async def test_stale_elements_are_reported_and_still_served(serving):
    async with serving(stale_days=0.001) as client:
        health = await get(client, "/health/ready")
        assert (health["status"], health["staleElements"]["noradIds"]) == ("DEGRADED", [90001, 90002, 90003])
        assert len(await get(client, PASSES)) == 5


async def test_a_bad_search_spoils_no_other(serving):
    bad = [SEARCH | {"area": "POINT(78 150)"}, SEARCH | {"to": "2026-06-01T00:00:00Z"}, SEARCH | {"maxRoll": 5}, 7]
    async with serving() as client:
        *refused, good = await (await client.post(server.OPPORTUNITIES_PATH, json=[*bad, SEARCH | {"limit": 2}])).json()
    for answer, cause in zip(refused, ["(78, 150)", "62 days", "maxRoll", "JSON object"], strict=True):
        assert cause in answer["error"]
    assert len(good["opportunities"]) == 2


async def test_requests_past_a_limit_are_refused(serving, monkeypatch):
    async def status(client, **body):
        return (await client.post(server.OPPORTUNITIES_PATH, **body)).status

    monkeypatch.setattr(replies, "MAX_SHARED_WORK", 10)
    async with serving() as client:
        bodies = [{"json": [SEARCH] * 2}, {"json": [SEARCH] * 3}, {"json": [SEARCH] * 201}, {"data": b"[\xff"}]
        assert [await status(client, **body) for body in bodies] == [200, 413, 400, 400]
    async with serving(sensors=None) as client:
        assert await status(client, json=[SEARCH]) == 501
    monkeypatch.setattr(server, "MAX_WAITING_SEARCHES", 0)
    async with serving() as client:
        assert (await status(client, json=[SEARCH]), (await client.get(PASSES)).status) == (503, 200)


def test_the_command_serves_those_with_the_token_until_terminated(folder):
    environment = clean_environment() | {"TGU_ORBITS_TOKEN": "sesame"}
    command = [*SERVE, "--sensors=sensors.csv", "--port=0"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            urls = dict(process.stdout.readline().removeprefix("export ").strip().split("=") for _ in range(3))
            with httpx.Client(base_url=urls["TGU_OPPORTUNITIES_URL"], trust_env=False) as http:
                fleet = http.get(urls["TGU_NSI_URL"], headers={"Authorization": "Bearer sesame"}).json()
                wrong = http.get(PASSES, headers={"Authorization": "Bearer barley"})
                refused, health = [wrong, http.get("/metrics")], http.get("/health/ready")
        finally:
            status = stop_process(process, signal.SIGTERM)
    assert [(each["noradId"], each["mission"]) for each in fleet] == [(90001, "OPTICS"), (90002, None), (90003, "RSA")]
    assert [reply.status_code for reply in refused] == [401, 401]
    assert (health.status_code, list(health.json()), status) == (200, ["status"], 0)


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--host=0.0.0.0", "TGU_ORBITS_TOKEN must be set"), ("--sensors=absent.csv", "absent.csv: No such file")],
)
def test_it_does_not_start_unguarded_or_without_its_files(folder, option, cause):
    done = subprocess.run([*SERVE, option], cwd=folder, env=clean_environment(), capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr) == (1, True)
