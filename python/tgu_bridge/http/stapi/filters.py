"""Reads a CQL2 JSON filter as the limits of a request. What no limit says exactly is refused, never dropped."""

import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

from tgu_bridge.http.stapi.products import CHANNELS, Queryable
from tgu_bridge.wire.text import shown

MAX_TERMS = 100
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "a_containedBy": "a_contains"}


def read_limits(cql2: dict[str, Any] | None, queryables: Sequence[Queryable], *, searching: bool) -> dict[str, Any]:
    """By the names of a request's limits; raises ValueError. Of two bounds on a property, the tighter holds."""
    known = {queryable.name: queryable for queryable in queryables}
    limits: dict[str, Any] = {}
    for name, op, value in _comparisons(cql2) if cql2 else ():
        if (queryable := known.get(name)) is None:
            raise ValueError(f"{shown(name)} is not a queryable of this product; it has {', '.join(known)}")
        if searching and not queryable.is_searchable:
            raise ValueError(f"a search cannot tell which sensors offer {name}; add it to the order instead")
        limit = queryable.limit
        match queryable.op, value:
            case "<=" | ">=", _:
                if (bound := _bound(queryable, op, value)) is not None:
                    limits[limit] = (min if queryable.op == "<=" else max)(bound, limits.get(limit, bound))
            case "a_contains", [_, *_] if op == "a_contains" and all(channel in CHANNELS for channel in value):
                limits[limit] = sorted({*value, *limits.get(limit, ())})
            case "a_contains", _:
                raise ValueError(f"{name} takes only a_contains, with a list from {', '.join(CHANNELS)}")
            case "=", True if op == "=":
                limits[limit] = True
            case _:
                raise ValueError(f"{name} takes only = true")
    return limits


def _comparisons(cql2: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each as property, operator and value."""
    terms: list[Any] = [cql2]
    for term in terms:  # grows as it is read
        match term:
            case {"op": "and", "args": [_, *_] as more} if len(term) == 2:
                terms += more
            case {"op": "between", "args": [{"property": str(name)}, least, most]} if len(term) == 2:
                yield from ((name, ">=", least), (name, "<=", most))
            case {"op": str(op), "args": [{"property": str(name)}, value]} if len(term) == 2:
                yield name, op, value
            case {"op": str(op), "args": [value, {"property": str(name)}]} if len(term) == 2 and op in MIRRORED:
                yield name, MIRRORED[op], value
            case {"op": str(op)}:
                raise ValueError(f"this {shown(op)} cannot be honoured; compare properties with values, joined by and")
            case _:
                raise ValueError('expected CQL2 JSON, such as {"op": "<=", "args": [{"property": "gsd"}, 2]}')
        if len(terms) > MAX_TERMS:
            raise ValueError(f"has more than the limit of {MAX_TERMS} terms")


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def _bound(queryable: Queryable, op: str, value: object) -> float | None:
    """The inclusive bound, or None for one on the other side that excludes nothing."""
    if not is_number(value):
        raise ValueError(f"{queryable.name} must be compared with a number, not {shown(value)}")
    match queryable.op, op:
        case ("<=", "<=") | (">=", ">="):
            return float(value)
        case "<=", "<":
            return math.nextafter(value, -math.inf)
        case ">=", ">":
            return math.nextafter(value, math.inf)
        case "<=", ">=" if value <= queryable.schema["minimum"]:
            return None
        case ">=", "<=" if value >= queryable.schema["maximum"]:
            return None
    side = "an upper" if queryable.op == "<=" else "a lower"
    raise ValueError(f"{queryable.name} takes only {side} bound, so {shown(op)} {value:g} cannot be honoured")
