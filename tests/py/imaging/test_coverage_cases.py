"""Areas and percentages against values from GeographicLib."""

import json
from pathlib import Path

import psycopg
import pytest

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/coverage.jsonl").read_text().splitlines()]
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
        scratch.run("select test.route(%s, %s)", str(number), as_text(route))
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
