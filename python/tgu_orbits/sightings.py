"""When sensors have parts of areas within their limits, and how well. Each step works on whole arrays of pairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tgu_orbits.arrays import dot, firsts, least, merge_spans, spread
from tgu_orbits.outlines import Outlines
from tgu_orbits.spacecraft import Floats, Integers
from tgu_orbits.tracks import LEG, MEAN_RADIUS_KM, Tracks, View

KM_PER_DEGREE = 111.0
TERMINATOR_SPEED = 0.47  # km/s
ANY_SUN = -90.0
BLOCK = 4096  # measurements at a time, so that their arrays stay in the processor's cache
COARSE_BLOCK = 2**20
BEST_TIME_STEP = 8  # seconds between the first looks for the least angle
BEST_TIME_HALVINGS = 5


class Runs(NamedTuple):
    """Whole seconds, both ends included, in which a sensor has some of a part within its limits."""

    part: Integers
    sensor: Integers
    start: Integers
    end: Integers

    def only(self, chosen: Integers) -> "Runs":
        return Runs(*(column[chosen] for column in self))


@dataclass(frozen=True)
class Limits:
    """`craft` and `min_angle` are by sensor, the others by area and sensor. A sensor that is unfit has NaN angles."""

    craft: Integers
    min_angle: Floats
    max_angle: Floats
    min_sun: Floats


class Sightings:
    def __init__(self, tracks: Tracks, outlines: Outlines, limits: Limits) -> None:
        self.tracks, self.outlines, self.limits = tracks, outlines, limits
        self._min_sine, self._max_sine = np.sin(np.radians(limits.min_angle)), np.sin(np.radians(limits.max_angle))

    def runs(self, starts: Integers, ends: Integers) -> Runs:
        """Within each area's window. An area whose window is empty is left out."""
        found = [self._narrow_down(*block) for block in self._candidates(starts, ends)]
        return Runs(*map(np.concatenate, zip(*found, strict=True))) if found else Runs(*np.empty((4, 0), np.int64))

    def _candidates(self, starts: Integers, ends: Integers) -> Iterator[tuple[Runs, Floats]]:
        """The stretches of legs that come within reach of the ball round a part, and how fast a margin can change."""
        tracks, outlines, limits = self.tracks, self.outlines, self.limits
        parts = np.flatnonzero((starts < ends)[outlines.area_of])
        if not len(parts):
            return
        areas = outlines.area_of[parts]
        in_time = np.arange((starts[areas].min() - tracks.start) // LEG, -((tracks.start - ends[areas].max()) // LEG))
        sensors = np.flatnonzero(~np.isnan(limits.max_angle[areas]).all(axis=0))
        legs = (limits.craft[sensors, None] * tracks.legs_each + in_time).ravel()
        sensor_of = np.repeat(sensors, len(in_time))
        origins = tracks.leg_starts.take(legs, axis=1)
        chords = tracks.leg_ends.take(legs, axis=1) - origins
        squares, heights = np.maximum(dot(chords, chords), 1e-6), tracks.leg_heights[legs]
        widest = np.fmax.reduce(self._max_sine[areas], axis=0)[sensor_of]
        reaches = 1.01 * View(origins, heights, np.array(MEAN_RADIUS_KM)).reach(widest)
        margins = reaches + tracks.leg_sags[legs]

        leg_balls = _balls(origins + chords / 2, margins + np.sqrt(squares) / 2)
        part_balls = _balls(outlines.centres[:, parts], outlines.radii[parts])[[0, 1, 2, 3, 5, 4]].T
        step = max(1, COARSE_BLOCK * 8 // max(len(legs), 1))
        for first in range(0, len(parts), step):
            near_part, near = np.divmod(np.flatnonzero(part_balls[first : first + step] @ leg_balls >= 0), len(legs))
            part, sensor = parts[first + near_part], sensor_of[near]
            area = outlines.area_of[part]
            offsets = outlines.centres.take(part, axis=1) - origins.take(near, axis=1)
            abeam = dot(offsets, chords.take(near, axis=1)) / squares[near]
            room = abeam**2 + ((margins[near] + outlines.radii[part]) ** 2 - dot(offsets, offsets)) / squares[near]
            half = np.sqrt(np.maximum(room, 0))
            leg_start = tracks.start + legs[near] % tracks.legs_each * LEG
            start = np.maximum(leg_start + np.floor(LEG * np.clip(abeam - half, 0, 1)).astype(np.int64), starts[area])
            end = np.minimum(leg_start + np.ceil(LEG * np.clip(abeam + half, 0, 1)).astype(np.int64), ends[area])
            kept = np.flatnonzero((room > 0) & (start < end) & ~np.isnan(limits.max_angle[area, sensor]))
            near = near[kept]
            widening = 3 * tracks.leg_climbs[legs[near]] * reaches[near] / heights[near]
            yield Runs(part, sensor, start, end).only(kept), tracks.leg_speeds[legs[near]] + widening + TERMINATOR_SPEED

    def _narrow_down(self, candidates: Runs, speeds: Floats) -> Runs:
        """Halves each stretch until the margins at its ends are too far from zero to cross it in between."""
        part, sensor, start, end = candidates
        which: Integers = np.arange(len(part))
        at_start, at_end = in_blocks(self._margin, part, sensor, start), in_blocks(self._margin, part, sensor, end)
        spans = [(which[:0], start[:0], end[:0])]
        while len(which):
            starts_in, ends_in = at_start >= 0, at_end >= 0
            clear = (starts_in == ends_in) & (abs(at_start + at_end) > speeds[which] * (end - start))
            settled = clear | (end - start <= 1) | np.isnan(at_start + at_end)
            seen = np.flatnonzero(settled & (starts_in | ends_in))
            spans.append((which[seen], np.where(starts_in, start, end)[seen], np.where(ends_in, end, start)[seen]))
            unsettled = np.flatnonzero(~settled)
            which, start, end = which[unsettled], start[unsettled], end[unsettled]
            at_start, at_end = at_start[unsettled], at_end[unsettled]
            middle = (start + end) // 2
            at_middle = in_blocks(self._margin, part[which], sensor[which], middle)
            which, start, end = np.tile(which, 2), np.concatenate([start, middle]), np.concatenate([middle, end])
            at_start, at_end = np.concatenate([at_start, at_middle]), np.concatenate([at_middle, at_end])
        which, start, end = map(np.concatenate, zip(*spans, strict=True))
        sensor_count = len(self.limits.craft)
        pair, start, end, _ = merge_spans((part * sensor_count + sensor)[which], start, end)
        return Runs(pair // sensor_count, pair % sensor_count, start, end)

    def _margin(self, part: Integers, sensor: Integers, seconds: Floats | Integers) -> Floats:
        """By how many km on the ground the tightest limit holds; negative if it does not."""
        area, view = self.outlines.area_of[part], self.tracks.view(self.limits.craft[sensor], seconds)
        distance, nearest = self.outlines.nearest(part, np.nan_to_num(view.nadir))
        margin = view.reach(self._max_sine[area, sensor]) - distance
        if len(blind := np.flatnonzero(self._min_sine[sensor])):
            blind_reach = view.reach(self._min_sine[sensor])[blind]
            farthest = self.outlines.farthest(part[blind], np.nan_to_num(view.nadir[:, blind]))
            margin[blind] = np.minimum(margin[blind], farthest - blind_reach)
        if len(lit := np.flatnonzero((min_sun := self.limits.min_sun[area, sensor]) > ANY_SUN)):
            sun = self.tracks.sun_elevation(nearest.take(lit, axis=1), seconds[lit])
            margin[lit] = np.minimum(margin[lit], (sun - min_sun[lit]) * KM_PER_DEGREE)
        return margin

    def best(self, runs: Runs, group: Integers) -> tuple[Floats, Floats, Floats]:
        """For each ordered group of runs: when the angle is least, that angle, and the sun's elevation there."""
        looks = (runs.end - runs.start) // BEST_TIME_STEP + 2
        run, place = spread(looks)
        step = ((runs.end - runs.start) / (looks - 1))[run]
        seconds = runs.start[run] + place * step
        angles = in_blocks(self._angle, runs.part[run], runs.sensor[run], seconds)
        falls = (place == 0) | (angles < np.roll(angles, 1))
        dips = np.flatnonzero(falls & ((place == looks[run] - 1) | (angles <= np.roll(angles, -1))))
        run, step, seconds, angles = run[dips], step[dips], seconds[dips], angles[dips]
        part, sensor, start, end = runs.only(run)
        for _ in range(BEST_TIME_HALVINGS):
            step = step / 2
            for beside in (np.maximum(seconds - step, start), np.minimum(seconds + step, end)):
                there = in_blocks(self._angle, part, sensor, beside)
                seconds, angles = np.where(there < angles, beside, seconds), np.minimum(there, angles)

        usable = np.maximum(angles, self.limits.min_angle[sensor])
        chosen = least(usable + 1e-6 * angles, group[run])  # of equal angles, the one deepest over the area
        seconds, nadir = seconds[chosen], self.tracks.view(self.limits.craft[sensor[chosen]], seconds[chosen]).nadir
        _, nearest = self.outlines.nearest(part[chosen], nadir)
        return seconds, usable[chosen], self.tracks.sun_elevation(nearest, seconds)

    def _angle(self, part: Integers, sensor: Integers, seconds: Floats | Integers) -> Floats:
        view = self.tracks.view(self.limits.craft[sensor], seconds)
        return view.off_nadir(self.outlines.nearest(part, view.nadir)[0])

    def shares(self, runs: Runs, group: Integers) -> Floats:
        """For each ordered group of runs: the share of the area that is within the limits at some time."""
        outlines, heads = self.outlines, firsts(group)
        area = outlines.area_of[runs.part]
        # Most areas are small, and lie whole within the limits halfway through.
        view = self.tracks.view(self.limits.craft[runs.sensor], (runs.start + runs.end) / 2)
        reach, blind_reach = view.reach(self._max_sine[area, runs.sensor]), view.reach(self._min_sine[runs.sensor])
        whole = (outlines.farthest(runs.part, view.nadir) <= reach) & (np.bincount(outlines.area_of)[area] == 1)
        whole &= np.maximum(outlines.nearest(runs.part, view.nadir)[0], 0) >= blind_reach
        shares = np.logical_or.reduceat(whole, heads).astype(float)

        # Runs of one sensor over several parts overlap, and need only one set of looks.
        partly, sensor_count = np.flatnonzero(shares[group] == 0), len(self.limits.craft)
        keys = (group * sensor_count + runs.sensor)[partly]
        keys, start, end, merged_into = merge_spans(keys, runs.start[partly], runs.end[partly])
        depth = np.empty(len(keys))
        depth[merged_into] = (reach - blind_reach)[partly]
        looks = ((end - start) / np.clip(depth / 60, 0.5, 30)).astype(np.int64) + 2
        for batch in np.split(np.arange(len(keys)), _batch_ends(keys // sensor_count, looks)):
            span, place = spread(looks[batch])
            span = batch[span]
            of_group, sensor = np.divmod(keys[span], sensor_count)
            seconds = start[span] + place * ((end - start) / (looks - 1))[span]
            self._count_samples(shares, of_group, area[heads[of_group]], sensor, seconds)
        return shares

    def _count_samples(
        self, shares: Floats, group: Integers, area: Integers, sensor: Integers, seconds: Floats
    ) -> None:
        view = self.tracks.view(self.limits.craft[sensor], seconds)
        outer = _balls(view.nadir, view.reach(self._max_sine[area, sensor])).T
        inner = _balls(view.nadir, view.reach(self._min_sine[sensor])).T
        sampled, heads = -1, firsts(group).tolist()
        for first, last in zip(heads, [*heads[1:], len(group)][: len(heads)], strict=True):
            if area[first] != sampled:
                points, weights = self.outlines.samples(sampled := area[first])
                balls = _balls(points, np.zeros(len(weights)))[[0, 1, 2, 3, 5, 4]]
            reached = np.zeros(len(weights), bool)
            for low in range(first, last, BLOCK):
                looks = slice(low, min(low + BLOCK, last))
                within = outer[looks] @ balls >= 0
                if self._min_sine[sensor[looks]].any():
                    within &= inner[looks] @ balls <= 0
                reached |= within.any(axis=0)
            shares[group[first]] = weights @ reached


def _batch_ends(groups: Integers, looks: Integers) -> Integers:
    """Where to cut, between groups, so that a batch's looks fit in memory."""
    heads = firsts(groups)
    return heads[firsts((np.cumsum(looks) - looks)[heads] // COARSE_BLOCK)][1:]


def _balls(centres: Floats, radii: Floats) -> Floats:
    """Balls as six numbers each. With the last two of one swapped, a product of two is positive if they overlap."""
    rows = [*centres, radii, (radii**2 - dot(centres, centres)) / 2, np.ones(len(radii))]
    return np.array(rows)


def in_blocks(
    measure: Callable[[Integers, Integers, Floats | Integers], Floats],
    part: Integers,
    sensor: Integers,
    seconds: Floats | Integers,
) -> Floats:
    blocks = (slice(first, first + BLOCK) for first in range(0, len(part), BLOCK))
    return np.concatenate([np.empty(0), *(measure(part[block], sensor[block], seconds[block]) for block in blocks)])
