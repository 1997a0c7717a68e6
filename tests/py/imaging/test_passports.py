"""Passports as other systems really write them, from their bytes to the stored route."""

import asyncio
import json
from datetime import UTC
from pathlib import Path

import pytest

from tgu_bridge.db.connection import Database
from tgu_bridge.pod.batches import apply_messages
from tgu_bridge.pod.topics import INBOUND

[ROUTES] = [inbound for inbound in INBOUND if inbound.role == "routes"]
CASES = Path(__file__).parents[2] / "cases" / "passports"
STORED = {
    "cloud-minus-one": "cloud_cover is null",
    "nul-in-feature-property": "box2d(footprint)::text = 'BOX(10 50,11 51)'",
    "polarisation-list": "polarisation = '{VH,VV}'",
    "zoned-region": "begins_at = '2027-01-02 01:00Z'",
}


def applied(db, values):
    async def apply():
        async with Database(db.url("tgu_bridge"), "test") as database:
            return await apply_messages(database, ROUTES, values, UTC)

    return [(verdict.outcome, verdict.cause) for verdict in asyncio.run(apply())]


@pytest.mark.parametrize("name", STORED)
def test_a_passport_is_applied_and_its_redelivery_is_harmless(shared_db, name):
    value = (CASES / f"passport-{name}.json").read_bytes()
    assert applied(shared_db, [value, value]) == [("APPLIED", None)] * 2
    assert shared_db.column(f"select {STORED[name]} from imaging.route where route_id = %s", name) == [True]


def test_a_flag_for_cloud_is_not_a_clear_sky(shared_db):
    passport = json.loads((CASES / "passport-cloud-minus-one.json").read_bytes()) | {"cloudCover": True}
    [(_, cause)] = applied(shared_db, [json.dumps(passport).encode()])
    assert cause == "cloudCover: expected a number"
