"""Parses JSON from outside, within limits of size and nesting."""

import json
import math
from typing import Any, Self

from tgu_bridge.errors import BadInput
from tgu_bridge.wire.text import shown

MAX_NESTING = 64
MAX_JSON_VALUES = 2_000_000  # bounds memory: a parsed `[]` takes twenty times its text


class ExactFloat(float):
    """A JSON number that keeps its digits: a float alone rounds epoch nanoseconds into the next second."""

    __slots__ = ("digits",)
    digits: str

    @classmethod
    def read(cls, digits: str) -> Self:
        number = cls(digits)
        if not math.isfinite(number):
            raise BadInput(f"not valid JSON: {shown(digits)} is not a finite number")
        number.digits = digits
        return number


_DECODER = json.JSONDecoder(parse_float=ExactFloat.read, parse_constant=ExactFloat.read)


def read_json(data: bytes) -> Any:
    """The JSON value in `data`. Unlike pydantic's parser, this one lets a lone surrogate through to be cleaned."""
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise BadInput(f"more than the limit of {MAX_JSON_VALUES:,} JSON values")
    try:
        text = data.decode("utf-8-sig")
        if not text or text.isspace():
            raise BadInput("empty, where JSON was expected")
        value = _DECODER.decode(text)
    except UnicodeDecodeError as error:
        raise BadInput(f"not UTF-8: {error.reason} at byte {error.start}") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"not valid JSON: {error}") from None
    except ValueError:
        raise BadInput("not valid JSON: a number has too many digits") from None
    except RecursionError:
        pass
    else:
        if text.count("[") + text.count("{") <= MAX_NESTING or _is_shallow(value):
            return value
    raise BadInput(f"JSON is nested more than {MAX_NESTING} levels deep")


def _is_shallow(value: Any) -> bool:
    containers = {dict, list}
    level = [[value]]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if type(child) in containers
        ]
        if not level:
            return True
    return False
