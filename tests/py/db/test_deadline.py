"""Calls that outlast their deadline."""

import pytest

from chaos.cable import Cable
from tgu_bridge.db.connection import Database
from tgu_bridge.db.deadline import NoAnswer
from tgu_bridge.db.session import Session

SLEEPERS = "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"


async def test_a_late_call_is_stopped_on_the_server_and_the_next_gets_a_new_connection(db):
    async with Database(db.url(), "pod", size=1) as database:
        first = await database.value("pg_backend_pid")
        with pytest.raises(NoAnswer, match=r"within 0\.2 s"):
            await database.call_within(0.2, "pg_sleep", 600)

        db.wait_for(f"select ({SLEEPERS}) = 0")
        assert await database.value("pg_backend_pid") != first


async def test_a_success_that_follows_the_cancellation_is_not_believed(db):
    """As that of a commit whose wait for the standby was cancelled."""
    db.run(
        """create function test.survive() returns integer language plpgsql as
           'begin perform pg_sleep(600); exception when query_canceled then return 1; end'"""
    )
    async with Database(db.url(), "pod") as database:
        with pytest.raises(NoAnswer):
            await database.call_within(0.5, "test.survive")


async def test_a_call_that_is_merely_slow_gets_through_in_the_end(db):
    async with Database(db.url(), "pod", timeout_seconds=0.2) as database:
        assert len(await database.call_with_retry("pg_sleep", 0.3)) == 1


async def test_a_command_does_not_hang_behind_a_stalled_proxy(db):
    with Cable(f":{db.cluster.port}") as cable:
        async with Session(db.url().replace(f":{db.cluster.port}/", f":{cable.server_address[1]}/")) as session:
            cable.stall()
            with pytest.raises(NoAnswer):
                await session.call_within(0.2, "now")
