"""The demo's report."""

import io
from datetime import timedelta

from rich.console import Console

from tgu_sandbox.constellation import EPOCH
from tgu_sandbox.demo.report import WIDTH, print_report
from tgu_sandbox.demo.summary import Summary


def report_of(db):
    figures = {"start": EPOCH, "end": EPOCH + timedelta(days=1), "attempts_by_pod": []}
    page = io.StringIO()
    print_report(Console(file=page, width=WIDTH), db, Summary(**dict.fromkeys(Summary.model_fields, 1) | figures))
    return page.getvalue()


def test_control_codes_in_a_name_are_spelt_out(db):
    db.run("select sandbox.set_clock(%s)", EPOCH)
    db.run("select test.planned_fleet(1)")
    db.run("update tgu.spacecraft_snapshot set name = %s", "SAT\x1b[2J")

    assert report_of(db).count(r"SAT\x1b[2J") == 2


def test_each_station_shows_when_its_antennas_are_booked(db):
    db.run("select test.two_on_one_antenna()")

    [row] = [line for line in report_of(db).splitlines() if line.startswith("A  ")]

    # Ten minutes and the turnaround, of the half hours from 01:00, 02:00, 07:00 and 08:00.
    assert row.split() == ["A", "1", "2", "1", "3%", "··▄·▄·········▄·▄".ljust(48, "·")]
