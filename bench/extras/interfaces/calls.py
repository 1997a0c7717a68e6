"""What the lists of calls share."""

from collections.abc import Awaitable, Callable

from bench import areas

Call = tuple[str, Callable[[], Awaitable[str]]]
"""A name, and a call that says what it got."""

BEGINS, ENDS = (time.isoformat() for time in areas.WINDOW)
CORRIDOR = "POLYGON((20 -50, 28 -50, 48 65, 40 65, 20 -50))"
"""What an agile spacecraft reaches on the day side of one orbit."""
