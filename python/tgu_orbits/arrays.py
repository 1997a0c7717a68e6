"""Array idioms that the searches share. A vector here is a column, because NumPy is quickest along a long last axis."""

import numpy as np
from numpy.typing import NDArray

from tgu_orbits.spacecraft import Floats, Integers

Booleans = NDArray[np.bool_]


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("i...,i...->...", a, b)
    return product


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """Each item's owner and its place there: [2, 0, 1] gives [0, 0, 2] and [0, 1, 0]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def firsts(ordered: Integers) -> Integers:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ordered, prepend=-1))


def least(values: Floats, ordered_groups: Integers) -> Integers:
    """The index of each group's least value. The groups are numbered from 0 and none is empty."""
    lowest = np.flatnonzero(values == np.minimum.reduceat(values, firsts(ordered_groups))[ordered_groups])
    return lowest[firsts(ordered_groups[lowest])]


def merge_spans(keys: Integers, starts: Integers, ends: Integers) -> tuple[Integers, Integers, Integers, Integers]:
    """Joins each key's spans of whole seconds, ends included, that overlap or follow each other.

    Returns the keys, starts and ends of the results, in order, and the result that each given span went into.
    """
    if not len(keys):
        return keys, starts, ends, keys
    shift = keys * (ends.max() - starts.min() + 2)  # gives each key a stretch of time of its own
    order = np.argsort(starts + shift)
    reached = np.maximum.accumulate((ends + shift)[order])
    begins = np.concatenate([[True], (starts + shift)[order[1:]] > reached[:-1] + 1])
    merged_into = np.empty_like(order)
    merged_into[order] = np.cumsum(begins) - 1
    heads = order[begins]
    return keys[heads], starts[heads], reached[np.roll(begins, -1)] - shift[heads], merged_into
