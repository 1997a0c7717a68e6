"""Areas on the ground, prepared so that many distances to them can be measured at once.

An area is taken apart into its connected parts. Their edges are straight lines between Earth-fixed points, so
neither the antimeridian nor a pole is special.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from tgu_orbits.arrays import dot, firsts, least, length, spread
from tgu_orbits.spacecraft import ECCENTRICITY_SQUARED, EQUATORIAL_RADIUS_KM, Floats, Integers, surface, vertical

LONGEST_EDGE_DEGREES = 1  # such a straight line stays within 300 m of the edge that it stands for
FAN_OUT = 4
SAMPLES = 512  # for an area's shares, which are then good to about two points
MAX_TRIES = 20_000


def on_ground(coordinates: Floats) -> Floats:
    return np.ascontiguousarray(surface(vertical(coordinates[:, 0], coordinates[:, 1])).T)


def in_degrees(ground: Floats) -> tuple[Floats, Floats]:
    x, y, z = ground
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, (1 - ECCENTRICITY_SQUARED) * np.hypot(x, y)))


class Outlines:
    """`area_of`, `centres` and `radii` have an entry for each part: its area, and a ball that holds it."""

    def __init__(self, areas: Sequence[Geometry]) -> None:
        self._parts, self.area_of = shapely.get_parts(areas, return_index=True)
        shapely.prepare(self._parts)
        part_of_edge, self._starts, ends = _edges(self._parts)
        self._steps = ends - self._starts
        self._squares = np.maximum(dot(self._steps, self._steps), 1e-12)
        self._first_edges = np.append(firsts(part_of_edge), len(part_of_edge))
        jumps = length(np.roll(self._starts, -1, axis=1) - ends) * (np.roll(part_of_edge, -1) == part_of_edge)
        self._walked = np.concatenate([[0], np.cumsum(np.sqrt(self._squares) + jumps)])

        sums = np.add.reduceat(self._starts, self._first_edges[:-1], axis=1)
        self.centres = on_ground(np.column_stack(in_degrees(sums)))
        centres = self.centres[:, part_of_edge]
        outmost = np.maximum(length(self._starts - centres), length(ends - centres))
        self.radii = np.maximum.reduceat(outmost, self._first_edges[:-1]) + 0.5
        self.radii[shapely.intersects_xy(self._parts, *in_degrees(-self.centres))] = 2 * EQUATORIAL_RADIUS_KM

    def nearest(self, parts: Integers, points: Floats) -> tuple[Floats, Floats]:
        """The distance from each point to its part's outline, negative inside, and the part's nearest point."""
        asker, edges = self._edges_in_question(parts, points, 1)
        steps = self._steps.take(edges, axis=1)
        offsets = self._starts.take(edges, axis=1) - points.take(asker, axis=1)[:, None]
        offsets -= steps * np.clip(dot(offsets, steps) / self._squares.take(edges), -1, 0)
        squares = dot(offsets, offsets)
        best = squares.argmin(axis=0) * len(asker) + np.arange(len(asker))
        if len(asker) > len(parts):
            best = best[least(squares.take(best), asker)]
        distances, offsets = np.sqrt(squares.take(best)), offsets.reshape(3, -1).take(best, axis=1)

        close = np.flatnonzero(length(points - self.centres.take(parts, axis=1)) < self.radii[parts])
        inside = close[shapely.intersects_xy(self._parts[parts[close]], *in_degrees(points[:, close]))]
        distances[inside] *= -1
        offsets[:, inside] = 0
        return distances, points + offsets

    def farthest(self, parts: Integers, points: Floats) -> Floats:
        asker, edges = self._edges_in_question(parts, points, -1)
        offsets = self._starts.take(edges, axis=1) - points.take(asker, axis=1)[:, None]
        distances = np.maximum(length(offsets), length(offsets + self._steps.take(edges, axis=1)))
        farthest: Floats = np.maximum.reduceat(distances.max(axis=0), firsts(asker))
        return farthest

    def _edges_in_question(self, parts: Integers, points: Floats, sign: int) -> tuple[Integers, Integers]:
        """Columns of a few edges, each with its point, among which is the nearest (sign 1) or the farthest (-1).

        A stretch of outline lies within its own length of its middle, which rules most stretches out unseen. So a
        coast of 100,000 vertices costs little more than one of a hundred.
        """
        asker, low, high = np.arange(len(parts)), self._first_edges[parts], self._first_edges[parts + 1]
        while (high - low > FAN_OUT).any():
            size = high - low
            pieces = np.minimum(-(-size // FAN_OUT), FAN_OUT)
            whole, piece = spread(pieces)
            asker, low, size, pieces = asker[whole], low[whole], size[whole], pieces[whole]
            low, high = low + size * piece // pieces, low + size * (piece + 1) // pieces
            middle = (low + high) // 2
            distances = sign * length(self._starts.take(middle, axis=1) - points.take(asker, axis=1))
            walked = self._walked[middle]
            leeway = np.maximum(self._walked[high] - walked, walked - self._walked[low])
            possible = distances - leeway <= np.minimum.reduceat(distances, firsts(asker))[asker]
            asker, low, high = asker[possible], low[possible], high[possible]
        return asker, np.minimum(low + np.arange(FAN_OUT)[:, None], high - 1)

    def samples(self, area: int) -> tuple[Floats, Floats]:
        """Points spread evenly over an area, and the share of it that each stands for."""
        parts = self._parts[slice(*np.searchsorted(self.area_of, [area, area + 1]))]
        if not (sizes := shapely.area(parts)).any():
            points = shapely.get_coordinates(shapely.segmentize(parts, 0.05))
            points = points[:: 1 + len(points) // SAMPLES]
            return on_ground(points), np.full(len(points), 1 / len(points))
        west, south, east, north = shapely.bounds(parts).T
        tries = SAMPLES * (east - west) * (north - south) / sizes.sum()
        part, place = spread((tries * min(1, MAX_TRIES / tries.sum())).astype(np.int64))
        x = west[part] + (east - west)[part] * ((place + 0.5) * (5**0.5 - 1) / 2 % 1)  # a Fibonacci lattice
        y = south[part] + (north - south)[part] * (place + 0.5) / np.bincount(part)[part]
        hit = shapely.intersects_xy(parts[part], x, y)
        missed = np.setdiff1d(np.arange(len(parts)), part[hit])
        part = np.concatenate([part[hit], missed])
        points = np.vstack(
            [np.column_stack([x, y])[hit], shapely.get_coordinates(shapely.point_on_surface(parts[missed]))]
        )
        weights = (sizes / np.bincount(part))[part] * np.cos(np.radians(points[:, 1]))
        return on_ground(points), weights / weights.sum()


def _edges(parts: np.ndarray) -> tuple[Integers, Floats, Floats]:
    """Each edge's part, start and end. A point is one edge of no length."""
    lines = np.where(shapely.get_dimensions(parts) == 2, shapely.boundary(parts), parts)
    rings, part_of_ring = shapely.get_parts(lines, return_index=True)
    has_length = shapely.length(rings) > LONGEST_EDGE_DEGREES
    rings[has_length] = shapely.segmentize(rings[has_length], LONGEST_EDGE_DEGREES)
    coordinates, ring = shapely.get_coordinates(rings, return_index=True)
    goes_on = np.diff(ring, append=-1) == 0
    starts = np.flatnonzero(goes_on | (np.bincount(ring)[ring] == 1))
    vertices = on_ground(coordinates)
    return part_of_ring[ring[starts]], vertices.take(starts, axis=1), vertices.take(starts + goes_on[starts], axis=1)
