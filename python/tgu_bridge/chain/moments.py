"""Time as whole microseconds since 1970, where arithmetic is exact and knows no daylight saving."""

from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

MICROSECOND = timedelta(microseconds=1)
SECOND = 1_000_000
HOUR = 3600 * SECOND
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Moments = NDArray[np.int64]


def to_moment(time: datetime) -> int:
    return (time - _EPOCH) // MICROSECOND


def to_time(moment: int) -> datetime:
    return _EPOCH + moment * MICROSECOND


def to_times(moments: Moments) -> list[datetime]:
    return list(map(_EPOCH.__add__, moments.view("timedelta64[us]").tolist()))
