"""Limits on how long a call waits for a lock, and finding the items of a batch that are locked."""

import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from psycopg.errors import LockNotAvailable, QueryCanceled

BATCH_LOCK_SECONDS = 0.25
"""Enough for another pod's call to end. A batch holds its own locks meanwhile, so it is no longer."""
PROBE_LOCK_SECONDS = 0.01
"""For a batch that is known to have met a lock."""

T = TypeVar("T")


class Limits(NamedTuple):
    lock_seconds: float
    statement_seconds: float | None = None

    def as_query(self) -> tuple[str, list[str | None]]:
        query = """select set_config('lock_timeout', %s, true) as lock,
            set_config('statement_timeout', coalesce(%s, current_setting('statement_timeout')), true)"""
        return query, [None if seconds is None else f"{math.ceil(seconds * 1000)}ms" for seconds in self]

    def explain(self, error: Exception) -> bool:
        """Whether the error is the passing of one of these limits."""
        return isinstance(error, LockNotAvailable) or (
            isinstance(error, QueryCanceled) and bool(self.statement_seconds)
        )


current_limits: ContextVar[Limits | None] = ContextVar("current_limits", default=None)


@contextmanager
def limited(lock_seconds: float, statement_seconds: float | None = None) -> Iterator[None]:
    """Calls made inside raise LockNotAvailable or QueryCanceled past these limits, and are not tried again."""
    token = current_limits.set(Limits(lock_seconds, statement_seconds))
    try:
        yield
    finally:
        current_limits.reset(token)


def halves(items: Sequence[T]) -> tuple[Sequence[T], Sequence[T]]:
    return items[: len(items) // 2], items[len(items) // 2 :]


async def isolate_locked(
    items: Sequence[T], apply: Callable[[Sequence[T]], Awaitable[object]], lock_seconds: float = BATCH_LOCK_SECONDS
) -> list[T]:
    """Applies a batch, halving it around any item that another transaction has locked. Returns those items."""
    if not items:
        return []
    try:
        with limited(lock_seconds):
            await apply(items)
    except LockNotAvailable:
        if len(items) == 1:
            return list(items)
        return [item for half in halves(items) for item in await isolate_locked(half, apply, PROBE_LOCK_SECONDS)]
    return []
