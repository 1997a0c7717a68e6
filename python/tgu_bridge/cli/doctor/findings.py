"""What a check says."""

from collections.abc import Awaitable
from typing import Literal, NamedTuple

import psycopg

from tgu_bridge.db.session import explained
from tgu_bridge.errors import UserError


class Finding(NamedTuple):
    topic: str
    verdict: Literal["ok", "warn", "fail"]
    finding: str
    advice: str | None = None


async def attempt(topic: str, check: Awaitable[list[Finding]], advice: str) -> list[Finding]:
    """A check that raises is a failure of its own topic, and stops no other."""
    try:
        return await check
    except UserError as error:
        return [Finding(topic, "fail", str(error), advice)]
    except psycopg.Error as error:
        return [Finding(topic, "fail", explained(error), advice)]
