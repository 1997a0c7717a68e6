"""`tgu report`. tests/sql/reports has how each figure is counted."""

import json

import pytest
from click.testing import CliRunner

from tgu_bridge.cli import main


@pytest.fixture
def shift(db):
    """It is 04:00. Spacecraft 1 has flown a plan since 01:00; 2's was rejected, and then it was held."""
    db.run("""select test.planned_fleet(1, 2), test.decide(test.issue(), 'ACCEPTED');
        select test.decide(attempt_id, 'REJECTED') from tgu.plan_issue_attempt where is_open;
        select tgu.hold_spacecraft('2', e'[red]safe mode\\x1b[2J');
        update tgu.spacecraft_snapshot set name = 'OPTIC-' || spacecraft_id""")
    db.run("select test.calmly_at('4h')")


def test_the_hand_over_has_the_figures_the_actions_and_what_is_open(shift, tgu):
    lines = [" ".join(line.split()) for line in tgu("report", user="tgu_bridge").stdout.splitlines()]

    assert lines[0] == "From 2026-02-28 16:00:00 to 2026-03-01 04:00:00 UTC"
    assert {"1 OPTIC-1 75.0 1 1 0 0 0", "2 OPTIC-2 0.0 1 1 1 0 1", "All 37.5 2 2 1 0 1"} <= set(lines)
    assert {"1 because", "A 1 10.0"} <= set(lines)
    assert any(line.endswith(r"hold_spacecraft 2 [red]safe mode\x1b[2J") for line in lines)
    assert any(line.startswith("HELD 2") for line in lines)


def test_a_terminal_that_is_not_unicode_gets_the_whole_report(shift, db):
    db.run("update tgu.spacecraft_snapshot set name = 'Зонд'")

    result = CliRunner(charset="latin-1").invoke(main, ["report"], env={"TGU_DATABASE_URL": db.url("tgu_reader")})

    assert result.exit_code == 0
    assert "Зонд".encode("unicode_escape").decode() in result.stdout
    assert r"\u2500" not in result.stdout


def test_a_flood_of_one_action_is_one_line_and_whole_in_json(shift, db, tgu):
    db.run("select core.record_action('create_request', 'r' || n) from generate_series(1, 21) n")
    db.run("select core.record_action('delete_request', 'r' || n) from generate_series(1, 20) n")

    lines = [" ".join(line.split()) for line in tgu("report").stdout.splitlines()]
    verbs = [action["verb"] for action in json.loads(tgu("report", "--json").stdout)["actions"]]

    assert [line.partition("create_request ")[2] for line in lines if "create_request" in line] == ["r1 and 20 more"]
    assert (sum("delete_request" in line for line in lines), verbs.count("create_request")) == (20, 21)


@pytest.mark.parametrize(
    "period", [["--since=3.5 H", "--until=90min"], ["--since=2026-03-01T03:30+03:00", "--until=2026-03-01 02:30"]]
)
def test_json_covers_the_period_that_is_asked_for(shift, tgu, period):
    report = json.loads(tgu("report", "--json", *period, user="tgu_reader").stdout)

    assert (report["from"], report["to"]) == ("2026-03-01T00:30:00Z", "2026-03-01T02:30:00Z")
    assert [(row["spacecraftId"], row["coveredPercent"]) for row in report["spacecraft"]] == [("1", 75), ("2", 0)]
    assert report["stations"] == [{"kppId": "A", "contacts": 1, "antennaMinutes": 10}]
    assert (report["fleet"]["issued"], report["actions"]) == (0, [])
    assert "HELD" in [row["kind"] for row in report["attention"]]


@pytest.mark.parametrize(("since", "cause"), [("12", "neither a span"), ("2099-01-01", "begins in the past")])
def test_a_bad_period_is_refused_with_its_cause(tgu, since, cause):
    result = tgu("report", "--since", since)

    assert result.exit_code != 0
    assert cause in result.stderr
