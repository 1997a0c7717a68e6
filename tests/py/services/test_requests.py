"""What the pod sends to NSI and ballistics, and how it reads NSI's records as real services write them."""

import gzip
import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from tgu_bridge.errors import UserError
from tgu_bridge.services.ballistics import Ballistics
from tgu_bridge.services.nsi import Nsi
from tgu_bridge.settings import BallisticsSettings, NsiSettings

MOSCOW = ZoneInfo("Europe/Moscow")


async def fetch_passes(response, path="", **settings):
    """The requests that one fetch makes, and its body."""
    requests = []

    async def answer(request):
        requests.append(request)
        return response

    application = web.Application()
    application.router.add_get("/{path:.*}", answer)
    async with Server(application) as server:
        url = f"http://{server.host}:{server.port}{path}"
        async with Ballistics(BallisticsSettings(ballistics_url=url, **settings)) as ballistics:
            body = await ballistics.fetch(25544, datetime(2026, 3, 1, tzinfo=UTC), datetime(2026, 3, 4, tzinfo=UTC))
    return requests, body


@pytest.mark.parametrize("base", ["/v2?key=1", "/v2/?key=1"])
async def test_ballistics_is_asked_under_its_base_url_with_its_headers_and_zoneless_times(base):
    [request], _ = await fetch_passes(
        web.json_response([]), base, wire_timezone=MOSCOW, ballistics_headers={"X-Api-Key": "k"}
    )

    assert request.path == "/v2/api/satellites/25544/rva"
    assert dict(request.query) == {"key": "1", "timeStart": "2026-03-01T03:00:00", "timeStop": "2026-03-04T03:00:00"}
    assert request.headers["X-Api-Key"] == "k"


async def test_a_redirect_is_not_followed():
    with pytest.raises(UserError, match="HTTP 302"):
        await fetch_passes(web.Response(status=302, headers={"Location": "/elsewhere"}))


async def test_the_size_limit_counts_a_compressed_reply_unpacked():
    bomb = web.Response(body=gzip.compress(b" " * 40 * 2**20, 1), headers={"Content-Encoding": "gzip"})

    with pytest.raises(UserError, match="16 MiB"):
        await fetch_passes(bomb)


def read(*records):
    nsi = Nsi(NsiSettings(nsi_url="http://127.0.0.1/", wire_timezone=MOSCOW))
    return nsi.parse(json.dumps(records).encode())


@pytest.mark.parametrize("blank", [None, "", " "])
def test_a_blank_optional_field_is_an_absent_one(blank):
    optional = ("id", "businessKey", "name", "status", "mission", "validFrom", "validTo")

    assert read({"noradId": "25544"} | dict.fromkeys(optional, blank)) == read({"noradId": 25544})


@pytest.mark.parametrize("day", ["2026-03-01", [2026, 3, 1]])
def test_a_validity_of_dates_covers_both_days_whole(day):
    [platform] = read({"noradId": 1, "validFrom": day, "validTo": day})

    assert platform.valid_from == datetime(2026, 3, 1, tzinfo=MOSCOW)
    assert platform.valid_to == datetime(2026, 3, 1, 23, 59, 59, 999_999, MOSCOW)


def test_the_first_and_last_years_mean_always():
    [platform] = read({"noradId": 1, "validFrom": "0001-01-01T00:00:00", "validTo": "9999-12-31T23:59:59-05:00"})

    assert (platform.valid_from, platform.valid_to) == (None, None)


def test_a_numeric_status_is_its_text_and_no_description_fails_the_fleet():
    [platform] = read({"noradId": 1, "status": 2, "name": "A\0\ud800", "mission": {"id": 4}, "mass": 1.5})

    assert (platform.status, platform.name, platform.mission) == ("2", "A\ufffd\ufffd", None)


@pytest.mark.parametrize("unlaunched", [{}, {"noradId": None}, {"noradId": ""}, {"noradId": 0}])
def test_a_record_with_no_norad_id_is_passed_over(unlaunched):
    assert [platform.norad_id for platform in read({"name": "next year"} | unlaunched, {"noradId": 1})] == [1]


def test_a_validity_that_begins_in_the_last_year_has_not_begun():
    assert read({"noradId": 1, "validFrom": "9999-12-31"})[0].valid_from == datetime(9999, 12, 31, tzinfo=MOSCOW)
