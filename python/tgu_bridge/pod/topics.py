"""The topics that the pod consumes, and how their messages are read."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

from pydantic import BaseModel

from tgu_bridge.errors import BadInput
from tgu_bridge.settings import KafkaSettings
from tgu_bridge.wire.json_text import read_json
from tgu_bridge.wire.messages import Decision, WindowsChanged
from tgu_bridge.wire.models import validate
from tgu_bridge.wire.passport import RoutePassport

MAX_MESSAGE_BYTES = 16 * 2**20
WAITING = "WAITING"
SCHEMA_REGISTRY_HEADER = re.compile(rb"\0(?!\{\0)(.{4})", re.DOTALL)
"""A zero byte and a schema id, unless they are the start of a JSON object in UTF-16."""


@dataclass(frozen=True)
class Inbound:
    """`function` takes a JSON array, and returns (item, error_class, cause) rows, with an `outcome` if it has one.

    Order matters only among messages whose field `ordered_by` is equal. `located_by` is the field with a shape.
    """

    role: str
    model: type[BaseModel]
    function: str
    batch_size: int
    ordered_by: str
    located_by: str | None = None

    def topic(self, settings: KafkaSettings) -> str:
        return str(getattr(settings, f"kafka_{self.role}_topic"))

    def group(self, settings: KafkaSettings) -> str:
        return str(getattr(settings, f"kafka_{self.role}_group"))


INBOUND = (
    Inbound("signals", WindowsChanged, "tgu.apply_signals", 2000, "spacecraft_id"),
    Inbound("decisions", Decision, "tgu.apply_decisions", 2000, "attempt_id"),
    Inbound("routes", RoutePassport, "imaging.apply_routes", 200, "route_id", located_by="footprint"),
)


class Verdict(NamedTuple):
    """What became of a message. One with an `error_class` can never be applied as it is."""

    message: BaseModel | None
    outcome: str
    error_class: str | None = None
    cause: str | None = None


def read_message(inbound: Inbound, value: bytes | None, zone: tzinfo) -> Verdict:
    if value is None:
        return Verdict(None, "TOMBSTONE")
    try:
        if len(value) > MAX_MESSAGE_BYTES:
            raise BadInput(f"larger than {MAX_MESSAGE_BYTES >> 20} MiB")
        if framed := SCHEMA_REGISTRY_HEADER.match(value):
            raise BadInput(
                f"framed for a Schema Registry (schema id {int.from_bytes(framed[1])}): send plain JSON instead"
            )
        return Verdict(validate(inbound.model, read_json(value), zone), WAITING)
    except BadInput as error:
        return Verdict(None, "MALFORMED", "MALFORMED", str(error))
    except Exception as error:  # a fault of ours on one message must not stop its partition
        return Verdict(None, "MALFORMED", type(error).__name__, "the message could not be read")
