"""Finds loops that have stopped. A loop that waits out an outage keeps trying, and so counts as running."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Loop:
    expected_at: float


_current: ContextVar[_Loop | None] = ContextVar("loop", default=None)


def note_progress(wait_seconds: float = 0) -> None:
    """The loop that the caller belongs to is running, and is about to wait for up to this long."""
    if loop := _current.get():
        loop.expected_at = max(loop.expected_at, time.monotonic() + wait_seconds)


class Liveness:
    def __init__(self, patience_seconds: float) -> None:
        self.patience_seconds = patience_seconds
        self.loops: dict[str, _Loop] = {}

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """The calling task, and the tasks that it starts, are this loop. If it ends, it counts as stopped in time."""
        self.loops[name] = _Loop(time.monotonic())
        token = _current.set(self.loops[name])
        try:
            yield
        finally:
            _current.reset(token)

    def stopped_loops(self) -> list[str]:
        limit = time.monotonic() - self.patience_seconds
        return [name for name, loop in self.loops.items() if loop.expected_at < limit]
