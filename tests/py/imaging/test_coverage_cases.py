"""Areas and percentages against values from GeographicLib."""

import json
from pathlib import Path

import psycopg
import pytest


def read_cases(name):
    return [json.loads(line) for line in (Path(__file__).parents[2] / "cases" / name).read_text().splitlines()]


CASES = read_cases("coverage.jsonl")
CAUSES = {
    "self_intersection": "crosses itself",
    "coordinate_out_of_range": "coordinate out of range",
    "zero_area": "no area",
    "not_polygon": "not a polygon",
    "unclosed_ring": "not closed",
    "hole_outside_shell": "hole outside its shell",
}


def cases_with(key):
    return pytest.mark.parametrize("case", [case for case in CASES if key in case], ids=lambda case: case["name"])


def as_text(shape):
    return shape if isinstance(shape, str) else json.dumps(shape)


@cases_with("routes")
def test_each_route_brings_the_expected_coverage(scratch, case):
    scratch.run("select test.request('a', %s)", as_text(case["aoi"]))
    assert scratch.value("select area_km2 from imaging.progress") == pytest.approx(case["area_km2"], rel=1e-5)

    for number, (route, expected) in enumerate(zip(case["routes"], case["covered_percent"], strict=True)):
        scratch.run("select test.route(%s, %s, edges => 'planar')", str(number), as_text(route))
        [progress] = scratch.rows("select status, covered_percent from imaging.progress")
        assert progress.covered_percent == pytest.approx(expected, abs=0.001)
        assert (progress.status == "COMPLETED") == (expected == 100)
    assert scratch.rows("table imaging.invariant_breaches") == []


@cases_with("routes")
def test_the_cells_of_an_area_add_up_to_it(scratch, case):
    total = scratch.value(
        """select sum(coverage_percent / 100 * imaging.area_km2(imaging.cell_outline(cell_row, cell_column, 7)))
           from imaging.cells_of(imaging.read_area(%s, 'area', false), 7)""",
        as_text(case["aoi"]),
    )
    assert total == pytest.approx(case["area_km2"], rel=1e-5)


@cases_with("error")
def test_a_bad_area_is_refused_with_its_cause(scratch, case):
    with pytest.raises(psycopg.Error, match=CAUSES[case["error"]]) as refusal:
        scratch.run("select test.request('a', %s)", as_text(case["aoi"]))
    assert (refusal.value.sqlstate, refusal.value.diag.column_name) == ("TG422", "area")


@pytest.mark.parametrize("case", read_cases("footprints.jsonl"), ids=lambda case: case["name"])
def test_a_strip_given_by_its_corners_covers_the_ground_that_it_imaged(scratch, case):
    scratch.run("select test.request('a', %s)", case["aoi"])
    scratch.run("select test.route('r', %s)", case["route"])
    covered = scratch.value("select covered_percent from imaging.progress")
    assert covered == pytest.approx(case["covered_percent"], abs=0.1)


SHAPES = read_cases("shapes.jsonl")
AMBIGUOUS = {"world box that stops at 179.99", "Pacific box from 100 to 290", "Eurasia as four corners"}


@pytest.mark.parametrize("case", [case for case in SHAPES if case["name"] not in AMBIGUOUS], ids=lambda c: c["name"])
def test_a_shape_is_read_as_it_was_meant(scratch, case):
    if case["as"] == "request":
        scratch.run("select test.request('a', %s)", case["shape"])
        km2 = scratch.value("select area_km2 from imaging.progress")
    else:
        scratch.run("select test.route('r', %s)", case["shape"])
        km2 = scratch.value("select imaging.area_km2(footprint) from imaging.route")
    assert km2 == pytest.approx(case["km2"], rel=1e-4)


@pytest.mark.parametrize("case", [case for case in SHAPES if case["name"] in AMBIGUOUS], ids=lambda c: c["name"])
def test_a_shape_with_two_readings_is_refused_with_both(scratch, case):
    assert case["may_refuse"]
    with pytest.raises(psycopg.Error, match=r"may run from longitude .* wide\), or the other way round, from .* wide"):
        scratch.run("select test.request('a', %s)", case["shape"])
