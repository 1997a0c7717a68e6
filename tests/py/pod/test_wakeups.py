"""Sleeping workers miss no announcement."""

import asyncio

import pytest

from tgu_bridge.pod.wakeups import Wakeups


async def test_work_announced_before_a_workers_first_sleep_ends_that_sleep_and_no_later_one():
    wakeups = Wakeups(poll_seconds=60)
    wakeups.wake_all()

    await asyncio.wait_for(wakeups.sleep("SYNC"), 10)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(wakeups.sleep("SYNC"), 0.05)
