"""Footprints as catalogues publish them."""

import math
import random
import time

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SCENE_AT_79N = "POLYGON((20 78,38 79.2,30 82.6,7 81,20 78))"


def ring(points):
    return "(" + ",".join(f"{x} {y}" for x, y in [*points, points[0]]) + ")"


def polygon(*rings):
    return "POLYGON(" + ",".join(map(ring, rings)) + ")"


def km2(database, footprint, edges=None):
    return database.value("select imaging.area_km2(imaging.read_footprint(%s, 'footprint', %s))", footprint, edges)


def geodesic_km2(database, footprint):
    """PostGIS measures a geography with GeographicLib."""
    return database.value("select st_area(%s::geography) / 1e6", footprint)


@pytest.mark.parametrize(
    ("edges", "holds"), [(None, "north"), ("", "north"), ("Geodesic", "north"), ("planar", "south")]
)
def test_a_polar_scene_lies_poleward_of_its_straight_outline(scratch, edges, holds):
    inside = scratch.column(
        """select side from (values ('south', 29, 78.65), ('north', 18.5, 81.9)) place (side, x, y)
           where st_intersects(imaging.read_footprint(%s, 'footprint', %s), st_point(x, y, 4326))""",
        SCENE_AT_79N,
        edges,
    )
    assert inside == [holds]


def test_other_edges_are_refused(scratch):
    with pytest.raises(psycopg.Error, match="edges must be geodesic or planar, not 'rhumb'"):
        km2(scratch, SCENE_AT_79N, "rhumb")


def test_a_vertex_every_10_km_is_kept_as_it_is(scratch):
    side = [(30 + n * 0.03, 60 + n * 0.085) for n in range(20)]
    strip = polygon(side + [(x + 0.15, y) for x, y in reversed(side)])
    assert scratch.value("select st_npoints(imaging.read_footprint(%s, 'footprint', null))", strip) == 41


@pytest.mark.parametrize(
    "footprint",
    [
        pytest.param(polygon([(0, 87), (85, 88), (175, 87.5), (-95, 88.2)]), id="around the pole"),
        pytest.param(polygon([(0, -88), (179.9, -87), (90, -85)]), id="an edge beside the pole"),
        pytest.param(polygon([(0, 88), (180, 87), (90, 85)]), id="an edge over the pole"),
        pytest.param(polygon([(10, 85), (50, 86), (0, 90)]), id="a corner on the pole"),
        pytest.param(polygon([(0, 89.95), (100, 89.96), (50, 89.9)]), id="short edges near the pole"),
        pytest.param(
            polygon([(170, 70), (-170, 71), (-172, 76), (168, 75)], [(175, 72), (-175, 73), (179, 74)]), id="a hole"
        ),
    ],
)
def test_edges_follow_their_geodesics_at_the_poles_and_the_antimeridian(scratch, footprint):
    assert km2(scratch, footprint) == pytest.approx(geodesic_km2(scratch, footprint), rel=2e-3)


@settings(max_examples=60)
@given(st.integers(-180, 180), st.integers(-89, 89), st.integers(1, 89), st.integers(50, 1500))
def test_any_four_corner_scene_has_its_true_area(shared_db, x, y, heading, radius_km):
    corners = shared_db.rows(
        """select st_x(corner::geometry) as x, st_y(corner::geometry) as y
           from unnest('{0, 70, 180, 250}'::integer[]) turn,
                st_project(st_point(%s, %s, 4326)::geography, %s * 1000.0, radians(%s + turn + 0.3)) corner""",
        x,
        y,
        radius_km,
        heading,
    )
    scene = polygon(corners)
    assert km2(shared_db, scene) == pytest.approx(geodesic_km2(shared_db, scene), rel=3e-4)


def test_scenes_that_share_an_edge_leave_no_gap(scratch):
    scratch.run("select test.request('a', test.box(22, 79.5, 28, 81))")
    scratch.run("select test.route('west', %s)", polygon([(10, 78), (20, 78.5), (30, 82), (10, 82.5)]))
    scratch.run("select test.route('east', %s)", polygon([(20, 78.5), (40, 78), (40, 82.5), (30, 82)]))
    assert scratch.value("select test.progress('a')") == "COMPLETED 100"


@pytest.mark.parametrize("edges", ["geodesic", "planar"])
def test_only_a_box_holds_over_half_the_earth(scratch, edges):
    band = [(-170, -80), (0, -80), (170, -80), (170, 80), (0, 80), (-170, 80)]
    notched = [*band[:4], (1, 80), (0, 79), (-1, 80), band[5]]
    assert km2(scratch, polygon(band), edges) + km2(scratch, polygon(notched), edges) == pytest.approx(510065622, 1e-5)
    assert km2(scratch, polygon(band), edges) > 4e8


def test_a_swath_published_as_the_world_with_a_hole_keeps_its_side(scratch):
    world = [(-180, -90), (180, -90), (180, 90), (-180, 90)]
    not_imaged = [(-170, -80), (0, -81), (170, -80), (170, 80), (0, 81), (-170, 80)]
    assert km2(scratch, polygon(world, not_imaged), "planar") < 4e7


def test_a_box_with_two_readings_is_refused(scratch):
    with pytest.raises(psycopg.Error, match=r"from longitude -25 east to 170 .* from 170 east to 335 "):
        km2(scratch, polygon([(-25, 35), (170, 35), (170, 75), (-25, 75)]))


@pytest.mark.parametrize(
    "form",
    [
        "POLYGON((10 50,11 50,11 51,10 51))",
        "MULTIPOLYGON Z (((10 50 0,11 50 0,11 51 0)),((10 50 0,11 51 0,10 51 0,10 50 0)))",
        "GEOMETRYCOLLECTION(POINT(0 0),POLYGON((10 50,11 50,11 51,10 51,10 50)))",
        "geometry'POLYGON((10 50,11 50,11 51,10 51,10 50))'",
    ],
)
def test_open_rings_stray_marks_and_wrappers_do_no_harm(scratch, form):
    assert km2(scratch, form) == pytest.approx(7892.2, rel=1e-5)


def scattered(count, x=30, y=50, degrees=0.05):
    chance = random.Random(1)
    return [(x + degrees * chance.random(), y + degrees * chance.random()) for _ in range(count)]


def outline(count, radius=lambda _: 3):
    angles = [math.tau * n / count for n in range(count)]
    return [(27 + radius(n) * math.cos(a), 50 + radius(n) * math.sin(a)) for n, a in enumerate(angles)]


def lattice(count):
    along = [[(n / count, 0), ((n + 0.3) / count, 0), ((n + 0.3) / count, 1), (n / count, 1)] for n in range(count)]
    strips = along + [[(y, x) for x, y in strip] for strip in along]
    return "MULTIPOLYGON(" + ",".join(f"({ring(strip)})" for strip in strips) + ")"


TANGLED = {
    "2,000 points and one far away": (polygon([*scattered(2000), (0, 0)]), "not in order"),
    "40 points and one far away": (polygon([*scattered(40), (0, 0)]), "not in order"),
    "points all over the world": (polygon(scattered(900, -85, -85, 170)), "not in order"),
    "a knot in a long outline": (polygon(outline(10_000) + scattered(1000)), "not in order"),
    "forty laps": (polygon([p for lap in range(40) for p in outline(201 + lap)]), "not in order"),
    "a star of 10,000 spikes": (polygon(outline(20_000, lambda n: 0.01 + n % 2)), "on top of one another"),
    "a lattice of strips": (lattice(1000), "on top of one another"),
}


@pytest.mark.parametrize("reader", ["read_footprint(%s, 'shape', null)", "read_area(%s, 'shape', false)"])
@pytest.mark.parametrize("form", TANGLED)
def test_a_tangle_is_refused_before_any_repair(scratch, form, reader):
    shape, cause = TANGLED[form]
    began = time.monotonic()
    with pytest.raises(psycopg.Error, match=cause):
        scratch.run(f"select imaging.{reader}", shape)
    assert time.monotonic() - began < 5  # a tenth of a second on an idle machine; a repair takes half a minute


def test_an_endless_outline_is_refused(scratch):
    zigzag = [(-80 + 160 * (n % 2), -60 + n / 10) for n in range(900)]
    with pytest.raises(psycopg.Error, match="outline that is too long"):
        km2(scratch, polygon([*zigzag, (-85, 40), (-85, -61)]))


longitudes = st.sampled_from([-360, -180, -179.9, -90, 0, 1e-300, 90, 179.9, 180, 360]) | st.floats(-360, 360)
latitudes = st.sampled_from([-90, -80, 0, 1e-300, 80, 89.999999, 90]) | st.floats(-90, 90)


@settings(max_examples=100)
@given(st.lists(st.tuples(longitudes, latitudes), min_size=3, max_size=6))
def test_any_corners_give_a_valid_footprint_on_the_map_or_a_refusal(shared_db, corners):
    try:
        outcome = shared_db.value(
            """select st_isvalid(shape) and shape @ st_makeenvelope(-180, -90, 180, 90, 4326)
               from imaging.read_footprint(%s, 'footprint', null) shape""",
            polygon(corners),
        )
    except psycopg.Error as error:
        outcome = error.sqlstate
    assert outcome in (True, "TG422")
