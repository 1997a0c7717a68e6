"""The demo's report, on names from a user's element file."""

import io
from datetime import timedelta

from rich.console import Console

from tgu_sandbox.constellation import EPOCH
from tgu_sandbox.demo.report import WIDTH, print_report
from tgu_sandbox.demo.summary import Summary


def test_control_codes_in_a_name_are_spelt_out(db):
    db.run("select sandbox.set_clock(%s)", EPOCH)
    db.run("select test.planned_fleet(1)")
    db.run("update tgu.spacecraft_snapshot set name = %s", "SAT\x1b[2J")
    figures = {"start": EPOCH, "end": EPOCH + timedelta(days=1), "attempts_by_pod": []}
    page = io.StringIO()

    print_report(Console(file=page, width=WIDTH), db, Summary(**dict.fromkeys(Summary.model_fields, 1) | figures))

    assert page.getvalue().count(r"SAT\x1b[2J") == 2
