"""What an update of the elements does to predicted passes."""

import random

import numpy as np

from tgu_orbits.spacecraft import Integers


def shift_passes(table: Integers, norad_id: int, seed: int, max_seconds: int) -> Integers:
    """Move each pass as fresh elements would, by an amount that depends on the seed and the pass alone."""
    salt = np.uint64(random.Random(f"{seed}/{norad_id}").getrandbits(64))
    mixed = ((table[:, 1] * 1024 + table[:, 0]).astype(np.uint64) ^ salt) * np.uint64(0x9E3779B97F4A7C15)
    shifts = (mixed >> np.uint64(32)).astype(np.int64) % (2 * max_seconds + 1) - max_seconds
    shifted: Integers = table + np.outer(shifts, [0, 1, 1])
    return shifted
