import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import httpx
import pytest
from sgp4.exporter import export_tle

from tgu_bridge.errors import UserError
from tgu_sandbox.ballistics import BALLISTICS, NSI, Ballistics, Fault
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation
from tgu_sandbox.processes import stop_process, wait_until

WINDOW = {"timeStart": "2026-03-01T00:00:00", "timeStop": "2026-03-02T00:00:00"}


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def server():
    with Ballistics(constellation(3), STATIONS) as server:
        yield server


@pytest.fixture
def rva(server, http):
    return lambda norad_id, **window: http.get(
        f"{server.ballistics_url}/api/satellites/{norad_id}/rva", params=WINDOW | window
    )


def passes(reply):
    return [(p["stationId"], *map(datetime.fromisoformat, (p["startTime"], p["endTime"]))) for p in reply.json()]


def test_it_lists_the_fleet_and_serves_its_passes(server, http, rva):
    listed = [(platform["noradId"], platform["mission"]) for platform in http.get(server.nsi_url).json()]
    assert listed == [(90001, "OPTICS"), (90002, "OPTICS"), (90003, "RSA")]
    assert passes(rva(90002)) == server.predictor.passes(server.spacecraft[90002], EPOCH, EPOCH + timedelta(1)) != []
    assert server.requests == {NSI: 1, BALLISTICS: 1, 90002: 1}


@pytest.mark.parametrize("stop", ["soon", "2026-02-01T00:00:00", "2027-03-01T00:00:00", "9999-12-31T23:59:59"])
def test_a_bad_window_is_refused(rva, stop):
    reply = rva(90001, timeStop=stop)
    assert (reply.status_code, reply.text.split()[0]) == (400, "timeStop")


def test_a_fault_or_an_override_touches_only_its_target(server, http, rva):
    server.faults |= {BALLISTICS: Fault.ERROR, 90001: Fault.EMPTY, 90002: Fault.GARBAGE}
    server.replies[NSI] = [{"noradId": "7"}]
    assert (rva(90001).json(), rva(90002).content[:6], rva(90003).status_code) == ([], b"<html>", 500)
    assert http.get(server.nsi_url).json() == [{"noradId": "7"}]
    server.heal()
    server.replies[7] = b"as it is"
    assert (rva(7).content, rva(8).status_code, rva(90003).status_code) == (b"as it is", 404, 200)


def test_a_hanging_reply_holds_up_no_other_and_ends_with_the_fault(server, rva):
    server.faults[90001] = Fault.HANG
    with ThreadPoolExecutor() as threads:
        hanging = threads.submit(rva, 90001)
        wait_until(lambda: server.requests[90001], "the request")
        other_answered, hung = rva(90002).is_success, not hanging.done()
        server.heal()
        assert (other_answered, hung, hanging.result().is_success) == (True, True, True)


def test_an_oversized_reply_goes_on_while_it_is_read(server, http):
    server.faults[NSI] = Fault.OVERSIZED
    with http.stream("GET", server.nsi_url) as reply:
        assert any(reply.num_bytes_downloaded > 20 * 2**20 for _ in reply.iter_bytes())


def test_an_orbit_update_moves_passes_a_little_and_repeatably(server, rva):
    true = sorted(passes(rva(90001)))
    server.update_orbits(seed=1, max_seconds=2)
    first = rva(90001)
    assert {(new[1] - old[1]).total_seconds() for old, new in zip(true, sorted(passes(first)), strict=True)} == {
        -2,
        -1,
        0,
        1,
        2,
    }
    assert set(passes(rva(90001, timeStart="2026-03-01T07:00:01"))) < set(passes(first))
    server.update_orbits(seed=2, max_seconds=2)
    assert rva(90001).content != first.content


def test_a_busy_port_is_named(server):
    with pytest.raises(UserError, match="already in use"), Ballistics([], STATIONS, httpx.URL(server.nsi_url).port):
        pass


def test_the_command_prints_its_urls_and_serves_until_terminated(tmp_path, http):
    (tmp_path / "fleet.tle").write_text("\n".join(["ONE", *export_tle(constellation(1)[0].orbit)]))
    (tmp_path / "sites.csv").write_text("MATERA,40.65,16.70")
    command = [
        Path(sys.executable).with_name("tgu-sandbox"),
        "ballistics",
        "--elements=fleet.tle",
        "--stations=sites.csv",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            urls = dict(process.stdout.readline().removeprefix("export ").strip().split("=") for _ in range(2))
            (platform,) = http.get(urls["TGU_NSI_URL"]).json()
            reply = http.get(f"{urls['TGU_BALLISTICS_URL']}/api/satellites/{platform['noradId']}/rva", params=WINDOW)
        finally:
            status = stop_process(process, signal.SIGTERM)
    assert (platform["name"], len(reply.json()), status) == ("ONE", 5, 0)
