"""From a file's shapes to polygons in longitude and latitude. The database decides what their rings enclose."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Geod, Transformer
from pyproj.exceptions import ProjError
from shapely import Geometry, LineString, Point, Polygon

from tgu_bridge.cli.area_files.model import WGS84

Points = NDArray[np.float64]

ELLIPSOID = Geod(ellps="WGS84")
STEP_METRES = 5000  # an edge this long bends by about a metre from one map to another
STEP_DEGREES = 0.05
PIECE_METRES = 200_000  # a flat map of this reach is true to 0.02%
MAX_LENGTH_METRES = 500_000_000


def parts_of(shape: Geometry | None) -> Iterator[Point | LineString | Polygon]:
    if isinstance(shape, Point | LineString | Polygon):
        if not shape.is_empty:
            yield shape
    elif shape is not None:
        for part in shapely.get_parts(shape):
            yield from parts_of(part)


def in_lon_lat(part: Point | LineString | Polygon, crs: CRS) -> Point | LineString | Polygon:
    """Edges stay where they are on the file's own map."""
    if crs.is_projected:
        metres = crs.axis_info[0].unit_conversion_factor
        if not part.length * metres <= MAX_LENGTH_METRES:
            raise ValueError(f"its coordinates are not on the Earth in {crs.name}")
        part = shapely.segmentize(part, STEP_METRES / metres) if part.length else part

    def convert(points: Points) -> Points:
        if crs.is_geographic and not (np.abs(points) <= (900, 100)).all():
            raise ValueError(f"its coordinates are not degrees, as {crs.name} has them: give the right CRS with --crs")
        if crs is WGS84 or (transformer := _to_wgs84(crs.srs)) is None:
            return points
        longitudes, latitudes = transformer.transform(*points.T)
        if not np.isfinite([longitudes, latitudes]).all():
            raise ValueError(f"its coordinates are not on the Earth in {crs.name}")
        if crs.is_projected:
            return _continuous(np.column_stack([longitudes, latitudes]))
        # PROJ brings 190°E back as 170°W, which would change what a ring means.
        return np.column_stack([longitudes + 360 * np.round((points[:, 0] - longitudes) / 360), latitudes])

    if isinstance(part, Polygon):
        shell, *holes = (convert(shapely.get_coordinates(ring)) for ring in (part.exterior, *part.interiors))
        return Polygon(shell, holes)
    return shapely.transform(part, convert)


@cache
def _to_wgs84(definition: str) -> Transformer | None:
    crs = CRS(definition)
    if crs.equals(WGS84, ignore_axis_order=True):
        return None
    try:
        return Transformer.from_crs(crs, WGS84, always_xy=True)
    except ProjError:
        raise ValueError(f"there is no way from {crs.name} to WGS 84") from None


def _continuous(points: Points) -> Points:
    """A dense line without jumps at the antimeridian. A ring around a pole keeps its one jump, or it would open."""
    longitudes = np.unwrap(points[:, 0], period=360)
    if (points[0] == points[-1]).all():
        if abs(longitudes[-1] - longitudes[0]) > 180:
            return points
        longitudes[-1] = longitudes[0]
    return np.column_stack([longitudes, points[:, 1]])


def as_meant(polygon: Polygon) -> Polygon:
    """With its edges of over 180° taken the short way, unless it goes all the way round the globe."""
    if polygon.bounds[2] - polygon.bounds[0] <= 180:
        return polygon
    shell, *holes = map(shapely.get_coordinates, (polygon.exterior, *polygon.interiors))
    if (abs(np.diff(shell[:, 0])) >= 360).any():
        return polygon
    shell, *holes = map(_continuous, (shell, *holes))
    for hole in holes:
        hole[:, 0] += 360 * round((shell[:, 0].mean() - hole[0, 0]) / 360)
    return Polygon(shell, holes)


def buffered(mark: Point | LineString, metres: float) -> Iterator[Polygon]:
    """The ground within `metres` of a point or a line, as polygons that overlap."""
    points = shapely.get_coordinates(mark)
    if not (np.abs(points[:, 1]) <= 90).all():
        raise ValueError("it has a latitude past 90°: longitude comes first")
    for piece in _pieces(points):
        longitude, latitude = piece[len(piece) // 2]
        flat = _flattened(longitude, latitude, piece)
        around = (LineString(flat) if len(flat) > 1 else Point(flat[0])).buffer(metres, quad_segs=16)
        # Near a pole, short edges bend too.
        step = min(4 * STEP_METRES, max(metres / 10, (90 - abs(latitude)) * 500))
        outline = shapely.segmentize(around, step)
        shell, *holes = map(partial(_on_globe, longitude, latitude), (outline.exterior, *outline.interiors))
        yield Polygon(shell, holes)


def _pieces(points: Points) -> Iterator[Points]:
    """A line in pieces that are each short enough to buffer on a flat map."""
    if len(points) == 1 or (points == points[0]).all():
        yield points[:1]
        return
    line = LineString(np.column_stack([np.unwrap(points[:, 0], period=360), points[:, 1]]))
    if line.length * 111_000 > MAX_LENGTH_METRES:
        raise ValueError("the line would go round the Earth over ten times")
    points = shapely.get_coordinates(shapely.segmentize(line, STEP_DEGREES))
    reach = np.cumsum(ELLIPSOID.line_lengths(*points.T)) // PIECE_METRES
    ends = [0, *(np.flatnonzero(np.diff(reach)) + 1), len(points) - 1]
    for first, last in pairwise(ends):
        yield points[first : last + 1]


def _flattened(longitude: float, latitude: float, points: Points) -> Points:
    """In metres, on the azimuthal equidistant map around a place."""
    count = len(points)
    azimuths, _, distances = ELLIPSOID.inv(np.full(count, longitude), np.full(count, latitude), *points.T)
    return np.column_stack([distances * np.sin(np.radians(azimuths)), distances * np.cos(np.radians(azimuths))])


def _on_globe(longitude: float, latitude: float, ring: LineString) -> Points:
    east, north = shapely.get_coordinates(ring).T
    longitudes, latitudes, _ = ELLIPSOID.fwd(
        np.full(len(east), longitude),
        np.full(len(east), latitude),
        np.degrees(np.arctan2(east, north)),
        np.hypot(east, north),
    )
    return _continuous(np.column_stack([longitudes, latitudes]))
