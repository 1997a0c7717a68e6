"""`tgu status`, and what all the commands do without a database."""

import json
import socket

import pytest

from tgu_bridge.db import session


def test_a_healthy_system_is_summed_up_for_the_bridge_role(db, tgu):
    db.run("select test.planned_fleet(1, 2), test.calmly_at('0h'), test.issue()")
    shown = tgu("status", user="tgu_bridge").stdout
    assert "2 active, 0 held, 0 inactive" in shown
    assert "4 PLANNED, 2 WAITING_DECISION" in shown
    assert shown.endswith("Nothing needs attention.\n")


def test_a_missed_deadline_and_a_station_outage_are_pointed_out(db, tgu):
    db.run("select test.planned_fleet(), test.issue(), test.calmly_at('40 min')")
    assert "act by 2026-03-01 00:55:00 UTC" in tgu("status").stdout
    db.run("select test.calmly_at('56 min'), tgu.declare_outage('A', test.at('2h'), null, 'storm')")
    shown = tgu("status", user="tgu_bridge").stdout
    assert "act now: overdue since 2026-03-01 00:55:00 UTC" in shown
    assert "A from 2026-03-01T02:00:00Z until lifted" in shown


def test_a_held_spacecraft_does_not_hide_the_next_issue(db, tgu):
    db.run("select test.planned_fleet(1, 2), tgu.hold_spacecraft('1', 'safe mode')")
    db.run("select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h')")
    assert "Next issue  2026-03-01T06:00:00Z for 2" in tgu("status").stdout


def test_a_remedy_is_printed_whole_and_a_note_stays_text(db, tgu):
    db.run("select test.planned_fleet(1, 2), test.calmly_at('0h'), tgu.hold_spacecraft('2', %s)", "[red]\x1b[2J\u202e")
    db.run("select test.issue('UNAVAILABLE')")
    shown = tgu("status", user="tgu_reader", COLUMNS="40").stdout
    assert f"  {db.value('select remedy from ops.attention')}\n" in shown
    assert "[red] [2J\\u202e" in shown
    assert "2 more not shown" in tgu("status", "--limit=1").stdout
    rows = json.loads(tgu("status", "--json").stdout)
    assert [(row["kind"], row["actBy"]) for row in rows] == [
        ("AMBIGUOUS_START", "2026-03-01T00:55:00Z"),
        ("HELD", "2026-03-01T00:55:00Z"),
        ("GAP", "2026-03-01T00:55:00Z"),
    ]


@pytest.mark.parametrize("arguments", [["status"], ["dead-letters", "replay", "1"], ["plan", "--spacecraft=1"]])
def test_a_database_that_is_down_is_one_line_without_the_password(tgu, arguments):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = tgu(*arguments, TGU_DATABASE_URL=f"postgresql://u:hunter2@127.0.0.1:{closed.getsockname()[1]}/d")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: the database is out of reach")
    assert result.stderr.count("\n") == 1
    assert "hunter2" not in result.output


def test_a_locked_table_does_not_hang_a_command(db, tgu, monkeypatch):
    monkeypatch.setattr(session, "STATEMENT_SECONDS", 0.5)
    db.connect().execute("lock table tgu.planned_plan")
    assert tgu("status").exit_code == 1


def test_a_database_without_the_schema_says_so(cluster, tgu):
    assert "tgu db deploy" in tgu("status", TGU_DATABASE_URL=cluster.url("postgres")).stderr


def test_a_long_list_of_outages_is_folded(db, tgu):
    db.run("select test.planned_fleet()")
    db.run(
        "select tgu.declare_outage('A', test.at(h), test.at(h + '1h'), 'works') from unnest(%s::interval[]) h",
        [f"{day} days" for day in range(1, 13)],
    )

    [line] = [line for line in tgu("status").stdout.splitlines() if line.startswith("Outages")]

    assert line.startswith("Outages     A from 2026-03-02T00:00:00Z until")
    assert (line.count(" until "), line.endswith(", and 9 more in tgu.outage_in_force")) == (3, True)
