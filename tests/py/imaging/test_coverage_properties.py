"""What holds for any area and any routes, on the equator, across the antimeridian and beside the poles."""

import json
import math

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

CENTRES = [(0, 0), (179.5, -17), (-180, 66), (40, 84), (-100, -84)]
offsets = st.integers(-20, 20).map(lambda tenths: tenths / 10)


def polygon(points):
    ring = [[round((x + 180) % 360 - 180, 6), round(y, 6)] for x, y in points]
    return json.dumps({"type": "Polygon", "coordinates": [[*ring, ring[0]]]})


@st.composite
def stars(draw, x, y):
    """Simple, seldom convex, and with up to 300 vertices, so that some take several tiles."""
    radii = draw(st.lists(st.integers(5, 25), min_size=3, max_size=6)) * draw(st.sampled_from([1, 2, 50]))
    step = 2 * math.pi / len(radii)
    return polygon((x + r / 10 * math.cos(n * step), y + r / 10 * math.sin(n * step)) for n, r in enumerate(radii))


@st.composite
def strips(draw, x, y):
    """On a coarse lattice, so that edges often coincide."""
    south, north, width = x + draw(offsets), x + draw(offsets), draw(st.integers(1, 30)) / 10
    return polygon([(south - width, y - 3), (south + width, y - 3), (north + width, y + 3), (north - width, y + 3)])


@st.composite
def scenes(draw):
    x, y = draw(st.sampled_from(CENTRES))
    routes = st.one_of(strips(x, y), stars(x + draw(offsets), y + draw(offsets)))
    return draw(stars(x, y)), draw(st.lists(routes, min_size=1, max_size=6))


def fly(database, area, routes, retract=None):
    """The request's state after each route, and after the retraction if there is one."""
    state = """select p.*, imaging.area_km2(a.area) as measured_km2,
                      (select sum(applied_km2) from imaging.matches) as credited_km2
               from imaging.progress p join imaging.remaining_area a using (request_id)"""
    with database.connection.transaction(force_rollback=True):
        database.run("select test.request('a', %s)", area)
        states = []
        for number, route in enumerate(routes):
            database.run("select test.route(%s, %s)", str(number), route)
            states += database.rows(state)
        if retract is not None:
            database.run("select imaging.retract_route(%s, 'blurred')", str(retract))
            states += database.rows(state)
        assert database.rows("table imaging.invariant_breaches") == []
    return states


@settings(max_examples=60)
@given(scenes(), st.data())
def test_order_and_repetition_do_not_change_coverage(shared_db, scene, data):
    area, routes = scene
    shuffled = data.draw(st.permutations(routes + routes[::2]))
    once, again = fly(shared_db, area, routes)[-1], fly(shared_db, area, shuffled)[-1]
    assert (again.status, again.covered_percent) == (once.status, pytest.approx(once.covered_percent, abs=1e-4))


@settings(max_examples=60)
@given(scenes())
def test_coverage_only_rises_and_with_what_remains_is_the_area(shared_db, scene):
    states = fly(shared_db, *scene)
    percents = [0, *(state.covered_percent for state in states), 100]
    assert percents == sorted(percents)
    for state in states:
        assert (state.credited_km2 or 0) + state.measured_km2 == pytest.approx(state.area_km2, rel=1e-6)


@settings(max_examples=40)
@given(scenes())
def test_a_retracted_route_might_never_have_come(shared_db, scene):
    area, routes = scene
    *_, after = fly(shared_db, area, routes, retract=0)
    others = fly(shared_db, area, routes[1:])
    expected = others[-1].covered_percent if others else 0
    assert after.covered_percent == pytest.approx(expected, abs=1e-4)


longitudes = st.sampled_from([-360, -180, -179.9, -90, 0, 1e-300, 90, 179.9, 180, 360]) | st.floats(-360, 360)
latitudes = st.sampled_from([-90, -80, 0, 1e-300, 80, 90]) | st.floats(-90, 90)
rings = st.lists(st.tuples(longitudes, latitudes), min_size=3, max_size=8).map(lambda points: [*points, points[0]])


@settings(max_examples=300)
@given(st.lists(rings, min_size=1, max_size=2), st.booleans())
def test_any_rings_give_a_valid_shape_on_the_map_or_a_refusal(shared_db, coordinates, repair):
    try:
        outcome = shared_db.value(
            """select st_isvalid(shape) and shape @ st_makeenvelope(-180, -90, 180, 90, 4326)
                      and imaging.area_km2(shape) < 510065623
               from imaging.read_area(%s, 'area', %s) shape""",
            json.dumps({"type": "Polygon", "coordinates": coordinates}),
            repair,
        )
    except psycopg.Error as error:
        outcome = error.sqlstate
    assert outcome in (True, "TG422")
