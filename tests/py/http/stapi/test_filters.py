"""A filter becomes limits that say exactly the same, or is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgu_bridge.http.stapi.filters import read_limits
from tgu_bridge.http.stapi.products import OFFERS


def term(name, op, *values):
    return {"op": op, "args": [{"property": name}, *values]}


def both(*terms):
    return {"op": "and", "args": list(terms)}


def read(cql2, product="optics", searching=False):
    return read_limits(cql2, OFFERS[product].queryables, searching=searching)


def test_every_way_to_write_a_bound_is_read():
    mirrored = {"op": "<=", "args": [15, {"property": "view:sun_elevation"}]}
    nested = both(term("gsd", "<=", 2), term("gsd", "<=", 3), term("view:sun_elevation", "<=", 90))
    limits = read(both(mirrored, nested, term("view:off_nadir", "between", 0, 20), term("eo:cloud_cover", "<=", 0)))
    assert limits == {"min_sun_angle": 15, "resolution": 2, "max_roll_angle": 20, "max_cloud_cover": 0}


def test_channels_add_up():
    channels = [term("sar:polarizations", "a_contains", [channel]) for channel in ("VV", "VH")]
    limits = read(both(*channels, term("tgu:interferometry", "=", True)), "rsa")
    assert limits == {"polarisation": ["VH", "VV"], "interferometry": True}


@pytest.mark.parametrize(
    ("product", "cql2", "cause"),
    [
        ("optics", {"op": "or", "args": [term("gsd", "<=", 1), term("gsd", "<=", 2)]}, "'or' cannot be honoured"),
        ("optics", {"op": "not", "args": [term("gsd", "<=", 1)]}, "'not' cannot be honoured"),
        ("optics", term("gsd", "<=", 1) | {"not": True}, "cannot be honoured"),
        ("optics", {"eo:cloud_cover": 10}, "expected CQL2 JSON"),
        ("optics", term("cloud", "<=", 10), "it has view:off_nadir, gsd"),
        ("optics", term("view:off_nadir", "between", 5, 20), "only an upper bound"),
        ("optics", term("view:sun_elevation", "<", 60), "only a lower bound"),
        ("optics", term("gsd", "=", 1), "only an upper bound"),
        ("optics", term("gsd", "<=", "1"), "with a number"),
        ("optics", term("gsd", "<=", True), "with a number"),
        ("optics", term("gsd", "<=", 10**400), "with a number"),
        ("optics", both(*[term("gsd", "<=", 1)] * 100), "limit of 100 terms"),
        ("rsa", term("eo:cloud_cover", "<=", 10), "not a queryable"),
        ("rsa", term("sar:polarizations", "a_overlaps", ["VV", "HH"]), "only a_contains"),
        ("rsa", term("sar:polarizations", "a_contains", [""]), "only a_contains"),
        ("rsa", term("tgu:interferometry", "=", False), "only = true"),
        ("rsa", term("tgu:interferometry", "<>", True), "only = true"),
    ],
)
def test_what_no_limit_can_say_is_refused(product, cql2, cause):
    with pytest.raises(ValueError, match=cause):
        read(cql2, product)


def test_a_search_refuses_what_the_service_does_not_know():
    with pytest.raises(ValueError, match="add it to the order"):
        read(term("sar:polarizations", "a_contains", ["VV"]), "rsa", searching=True)


ANGLES = st.sampled_from([0, 10, 20, 90])
HOLDS = {"<": float.__lt__, "<=": float.__le__, ">": float.__gt__, ">=": float.__ge__, "=": float.__eq__}


@given(
    st.sampled_from(["view:off_nadir", "view:sun_elevation"]),
    st.lists(st.tuples(st.sampled_from([*HOLDS]), ANGLES), min_size=1, max_size=3),
)
def test_the_limits_pass_the_same_images_as_the_filter(name, comparisons):
    try:
        limits = read(both(*(term(name, op, value) for op, value in comparisons)))
    except ValueError:
        assert any(op[0] != ("<" if name == "view:off_nadir" else ">") for op, _ in comparisons)
        return
    for angle in (0.0, 9.999999, 10.0, 10.000001, 20.0, 90.0):
        within_limits = limits.get("min_sun_angle", -90) <= angle <= limits.get("max_roll_angle", 90)
        assert within_limits == all(HOLDS[op](angle, value) for op, value in comparisons)
