"""Applies a batch of messages, so that one which is refused, locked out or slow holds up no other."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import tzinfo
from typing import Self

import psycopg
from psycopg.errors import LockNotAvailable, QueryCanceled

from tgu_bridge.db.connection import Database, as_jsonb, cause_of, is_refusal
from tgu_bridge.db.locks import halves
from tgu_bridge.pod.topics import WAITING, Inbound, Verdict, read_message
from tgu_bridge.wire.shapes import first_longitude

LEAST_TO_SPLIT = 20
READ_AT_ONCE = 20


async def in_lanes(
    ids: Mapping[int, object], shapes: Mapping[int, str], apply: Callable[[Sequence[int]], Awaitable[None]]
) -> None:
    """Applies a batch's places, a large one on two connections at once. Those with one id stay in their order.

    Messages that have shapes are split into west and east. Neighbours lock the same rows, and one such row in both
    lanes makes the second wait until the first has committed.
    """
    if len(ids) < LEAST_TO_SPLIT:
        await apply(list(ids))
        return
    west_to_east = sorted(ids, key=lambda place: first_longitude(shapes[place])) if shapes else list(ids)
    western = {ids[place] for place in west_to_east[: len(ids) // 2]}
    lanes = [[place for place in ids if (ids[place] in western) is side] for side in (True, False)]
    await asyncio.gather(*(apply(lane) for lane in lanes if lane))


class Batch:
    """A readable message is WAITING until the database has answered for it.

    Once one message must wait, so must the later ones with its order key.
    """

    def __init__(self, database: Database, inbound: Inbound, verdicts: list[Verdict]) -> None:
        self.database = database
        self.inbound = inbound
        self.verdicts = verdicts
        self.order_keys = {
            place: str(getattr(verdict.message, inbound.ordered_by))
            for place, verdict in enumerate(self.verdicts)
            if verdict.outcome == WAITING
        }
        self.shapes = {
            place: getattr(self.verdicts[place].message, inbound.located_by)
            for place in self.order_keys
            if inbound.located_by
        }
        self.waiting_keys: set[str] = set()

    @classmethod
    async def read(cls, database: Database, inbound: Inbound, values: Sequence[bytes | None], zone: tzinfo) -> Self:
        """Lets other tasks run meanwhile: the issuer, and the calls of the batch before this one."""
        verdicts = []
        for start in range(0, len(values), READ_AT_ONCE):
            verdicts += [read_message(inbound, value, zone) for value in values[start : start + READ_AT_ONCE]]
            await asyncio.sleep(0)
        return cls(database, inbound, verdicts)

    async def apply_at_once(self, places: Sequence[int]) -> None:
        """If the call meets a lock or takes too long, all of its messages wait."""
        try:
            await self.send(places, self.apply_at_once)
        except (LockNotAvailable, QueryCanceled):
            self.waiting_keys.update(self.order_keys[place] for place in places)

    async def apply_apart(self, places: Sequence[int]) -> None:
        """Only the messages that meet a lock wait, and one that takes too long by itself is a dead letter."""
        try:
            await self.send(places, self.apply_apart)
        except LockNotAvailable:
            keys = {self.order_keys[place] for place in places}
            if len(keys) == 1:
                self.waiting_keys |= keys
            else:
                for half in halves(places):
                    await self.apply_apart(half)
        except QueryCanceled as error:
            if len(places) == 1:
                self.judge(places[0], "TOO_SLOW", "TOO_SLOW", f"it took too long to apply: {cause_of(error)}")
            else:
                # Halving would spend the whole time limit again at each level.
                for place in places:
                    await self.apply_apart([place])

    async def send(self, places: Sequence[int], apply_half: Callable[[Sequence[int]], Awaitable[None]]) -> None:
        places = [place for place in places if self.order_keys[place] not in self.waiting_keys]
        if not places:
            return
        messages = as_jsonb([self.verdicts[place].message for place in places])
        try:
            rows = await self.database.call_with_retry(self.inbound.function, messages)
        except psycopg.Error as error:
            if not is_refusal(error):
                raise
            if len(places) == 1:
                self.judge(places[0], "REFUSED", type(error).__name__, cause_of(error))
            else:
                for half in halves(places):
                    await apply_half(half)
            return
        for place in places:
            self.judge(place, "APPLIED")
        for row in rows:
            self.judge(places[row.item - 1], getattr(row, "outcome", row.error_class), row.error_class, row.cause)

    def judge(self, place: int, outcome: str, error_class: str | None = None, cause: str | None = None) -> None:
        self.verdicts[place] = Verdict(self.verdicts[place].message, outcome, error_class, cause)


async def apply_messages(
    database: Database, inbound: Inbound, values: Sequence[bytes | None], zone: tzinfo
) -> list[Verdict]:
    """A verdict for each value, in order. Waits for as long as the database is down."""
    batch = await Batch.read(database, inbound, values, zone)
    await in_lanes(batch.order_keys, batch.shapes, batch.apply_apart)
    return batch.verdicts
