"""/health/live of a pod that runs in this process, so that one of its loops can be made to hang."""

import asyncio

import httpx

from tgu_bridge.pod import assembly
from tgu_sandbox.processes import LOOPBACK, free_port


async def test_liveness_names_the_loop_that_hangs_and_not_those_that_wait_for_work(db, monkeypatch):
    port = free_port()
    for name, value in {"DATABASE_URL": db.url("tgu_bridge"), "HTTP_PORT": port, "DATABASE_TIMEOUT_SECONDS": 1}.items():
        monkeypatch.setenv(f"TGU_{name}", str(value))
    monkeypatch.setattr(assembly, "STOPPED_SECONDS", 2)
    monkeypatch.setattr(assembly, "REPORT_GRACE_SECONDS", 1)
    monkeypatch.setattr(assembly, "beat", lambda *_: asyncio.Event().wait())
    pod = assembly.Pod(["rebuild"])
    running = asyncio.create_task(pod.run())

    statuses = []
    transport = httpx.AsyncHTTPTransport(retries=5)
    async with asyncio.timeout(60), httpx.AsyncClient(transport=transport, trust_env=False) as client:
        while 503 not in statuses:
            await asyncio.sleep(0.2)
            reply = await client.get(f"http://{LOOPBACK}:{port}/health/live")
            statuses.append(reply.status_code)
    pod.wakeups.stop()
    await running

    assert statuses[0] == 200
    assert reply.json()["detail"] == "these loops have stopped: heartbeat"
