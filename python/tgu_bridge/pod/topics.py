"""The topics that the pod consumes, and how a batch of their messages is applied."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

from pydantic import BaseModel

from tgu_bridge.db.connection import Database, as_jsonb, cause_of, isolate_refusals
from tgu_bridge.errors import BadInput
from tgu_bridge.settings import KafkaSettings
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.messages import Decision, WindowsChanged
from tgu_bridge.wire.models import validate
from tgu_bridge.wire.passport import RoutePassport

MAX_MESSAGE_BYTES = 16 * 2**20
LANES = 2
LEAST_TO_SPLIT = 20


@dataclass(frozen=True)
class Inbound:
    """`function` takes a JSON array, and returns (item, error_class, cause) rows, with an `outcome` if it has one.

    Order matters only among messages whose field `ordered_by` is equal.
    """

    role: str
    model: type[BaseModel]
    function: str
    batch_size: int
    ordered_by: str

    def topic(self, settings: KafkaSettings) -> str:
        return str(getattr(settings, f"kafka_{self.role}_topic"))

    def group(self, settings: KafkaSettings) -> str:
        return str(getattr(settings, f"kafka_{self.role}_group"))


INBOUND = (
    Inbound("signals", WindowsChanged, "tgu.apply_signals", 2000, "spacecraft_id"),
    Inbound("decisions", Decision, "tgu.apply_decisions", 1000, "attempt_id"),
    Inbound("routes", RoutePassport, "imaging.apply_routes", 200, "route_id"),
)


class Verdict(NamedTuple):
    """What became of a message. One with an `error_class` can never be applied as it is."""

    message: BaseModel | None = None
    outcome: str = "APPLIED"
    error_class: str | None = None
    cause: str | None = None


def read_message(inbound: Inbound, value: bytes | None, zone: tzinfo) -> Verdict:
    try:
        if value is None:
            raise BadInput("a tombstone, where JSON was expected")
        if len(value) > MAX_MESSAGE_BYTES:
            raise BadInput(f"larger than {MAX_MESSAGE_BYTES >> 20} MiB")
        return Verdict(validate(inbound.model, read_json(value), zone))
    except BadInput as error:
        return Verdict(None, "MALFORMED", "MALFORMED", str(error))
    except Exception as error:  # a fault of ours on one message must not stop its partition
        return Verdict(None, "MALFORMED", type(error).__name__, "the message could not be read")


async def in_lanes(ids: Mapping[int, object], apply: Callable[[Sequence[int]], Awaitable[None]]) -> None:
    """Applies a batch's places, a large one on two connections at once. Those with one id stay in their order."""
    lanes: defaultdict[int, list[int]] = defaultdict(list)
    for place, identity in ids.items():
        lanes[hash(identity) % LANES if len(ids) >= LEAST_TO_SPLIT else 0].append(place)
    await asyncio.gather(*map(apply, lanes.values()))


async def apply_messages(
    database: Database, inbound: Inbound, values: Sequence[bytes | None], zone: tzinfo
) -> list[Verdict]:
    """A verdict for each value, in order. Waits for as long as the database is down."""
    verdicts = [read_message(inbound, value, zone) for value in values]

    async def apply(places: Sequence[int]) -> None:
        for row in await database.call_with_retry(
            inbound.function, as_jsonb([verdicts[place].message for place in places])
        ):
            place = places[row.item - 1]
            outcome = getattr(row, "outcome", row.error_class)
            verdicts[place] = Verdict(verdicts[place].message, outcome, row.error_class, row.cause)

    async def apply_lane(places: Sequence[int]) -> None:
        for place, error in await isolate_refusals(places, apply):
            verdicts[place] = Verdict(verdicts[place].message, "REFUSED", type(error).__name__, cause_of(error))

    readable = {place: verdict.message for place, verdict in enumerate(verdicts) if verdict.message is not None}
    await in_lanes({place: getattr(message, inbound.ordered_by) for place, message in readable.items()}, apply_lane)
    return verdicts
