"""Polarisations on their way to the database, which reads the channels."""

from typing import Annotated

from pydantic import BeforeValidator

from tgu_bridge.wire.models import CleanText


def _as_text(channels: object) -> object:
    if isinstance(channels, list) and all(isinstance(channel, str) for channel in channels):
        return "+".join(channels)
    return channels


Polarisation = Annotated[CleanText, BeforeValidator(_as_text, json_schema_input_type=str | list[str])]
