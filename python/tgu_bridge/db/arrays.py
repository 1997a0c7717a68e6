"""Arrays in PostgreSQL's binary format, packed and unpacked whole. psycopg makes an object of each element."""

from collections.abc import Sequence
from datetime import UTC, datetime
from struct import Struct
from typing import NamedTuple

import numpy as np
from psycopg import adapters, postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format

from tgu_bridge.chain.moments import Moments, to_moment

_TYPES = postgres.types
_OWN_TYPE = 16384
"""Stands for any type of ours. The server checks only built-in oids, because the others differ between databases."""
_POSTGRES_EPOCH = to_moment(datetime(2000, 1, 1, tzinfo=UTC))
_HEADER = Struct("!iiIii")
"""Dimensions, whether there are nulls, the elements' type, their number and the first subscript."""
_TIME = np.dtype([("length", ">i4"), ("microseconds", ">i8")])


class Packed(NamedTuple):
    """A value in binary. As an argument, it takes the type that the function declares."""

    oid: int
    data: bytes


def packed(type_name: str, data: bytes) -> Packed:
    return Packed(_TYPES[type_name].oid, data)


def text_array(texts: Sequence[str]) -> Packed:
    """Fastest for a few texts that repeat."""
    elements = {text: _sized(text.encode()) for text in set(texts)}
    return _array("text", len(texts), b"".join(map(elements.__getitem__, texts)))


def time_array(moments: Moments) -> Packed:
    elements = np.empty(len(moments), _TIME)
    elements["length"], elements["microseconds"] = 8, moments - _POSTGRES_EPOCH
    return _array("timestamptz", len(moments), elements.tobytes())


def row_array(rows: Sequence[Sequence[Packed]]) -> Packed:
    """Of a composite type, from the fields of each row."""
    parts = [_HEADER.pack(1, False, _OWN_TYPE, len(rows), 1)]
    for row in rows:
        fields = [oid.to_bytes(4) + _sized(data) for oid, data in row]
        parts.append(_sized(b"".join([len(fields).to_bytes(4), *fields])))
    return Packed(_OWN_TYPE, b"".join(parts))


def _array(type_name: str, count: int, elements: bytes) -> Packed:
    return Packed(_TYPES[type_name].array_oid, _HEADER.pack(1, False, _TYPES[type_name].oid, count, 1) + elements)


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


class _PackedDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


class _TimeArrayLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Moments:
        """Takes one dimension without nulls. An empty array is only a shorter header."""
        moments: Moments = np.frombuffer(data[_HEADER.size :], _TIME)["microseconds"] + _POSTGRES_EPOCH
        return moments


def add_adapters(known: AdaptersMap) -> AdaptersMap:
    """With these, an argument may be `Packed`, and a binary timestamptz[] result is `Moments`."""
    known.register_dumper(Packed, _PackedDumper)
    known.register_loader(_TYPES["timestamptz"].array_oid, _TimeArrayLoader)
    return known


ADAPTERS = add_adapters(AdaptersMap(adapters))
