"""One JSON object a line on standard error, from the bridge and from its libraries."""

import json
import logging
import sys
from contextlib import suppress

import msgspec
import structlog

_ENCODER = msgspec.json.Encoder(enc_hook=str)


def _as_line(event: object, **_: object) -> str:
    """ASCII only. msgspec is ten times as fast, which counts at a line for each decision, but it cannot escape."""
    with suppress(UnicodeError, TypeError):
        return _ENCODER.encode(event).decode("ascii")
    return json.dumps(event, default=str, separators=(",", ":"))


def configure_logging(level: str) -> None:
    processors: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,
    ]
    render = structlog.processors.JSONRenderer(_as_line)
    structlog.configure(
        processors=[*processors, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=processors))
    # Never lower: the OAuth libraries log tokens at debug level.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def describe(error: BaseException) -> str:
    """An exception in one line."""
    return " ".join(str(error).split()) or type(error).__name__
