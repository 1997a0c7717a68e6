import asyncio
from datetime import timedelta

import pytest

from tgu_bridge.errors import BadInput
from tgu_bridge.services.fetching import FetchError
from tgu_bridge.services.opportunities import Opportunities, Search
from tgu_bridge.settings import OpportunitiesSettings
from tgu_orbits import replies
from tgu_sandbox.ballistics import OPPORTUNITIES, Ballistics
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation


@pytest.fixture
def server():
    with Ballistics(constellation(3), STATIONS) as server:
        yield server


@pytest.fixture
async def search(server):
    async with Opportunities(OpportunitiesSettings(opportunities_url=server.ballistics_url)) as service:
        yield lambda area="POINT(15 78)", **limits: service.search(
            Search(area=area, start=EPOCH, stop=EPOCH + timedelta(1), **limits)
        )


async def test_searches_travel_together_and_each_gets_its_own_answer(server, search):
    refused, *found = await asyncio.gather(
        search("POINT(15 178)"), *(search(limit=limit) for limit in (1, 2, 3)), return_exceptions=True
    )
    assert isinstance(refused, BadInput)
    assert "(15, 178) is not a longitude" in str(refused)
    assert (list(map(len, found)), server.requests[OPPORTUNITIES]) == ([1, 2, 3], 1)


async def test_too_much_at_once_is_sent_in_halves(server, search, monkeypatch):
    monkeypatch.setattr(replies, "MAX_SHARED_WORK", 12)
    found = await asyncio.gather(*(search(limit=limit) for limit in (1, 2, 3, 4)))
    assert (list(map(len, found)), server.requests[OPPORTUNITIES]) == ([1, 2, 3, 4], 3)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(b"<html>", "malformed"), ([{}], "opportunities: Field required"), ([], "0 answers to 1 searches")],
)
async def test_a_bad_reply_is_never_taken_for_no_opportunity(server, search, reply, cause):
    server.replies[OPPORTUNITIES] = reply
    with pytest.raises(FetchError, match=cause):
        await search()
    server.heal()
    assert await search()
