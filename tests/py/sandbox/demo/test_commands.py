import signal
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tgu_bridge.errors import UserError
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.demo import scenario
from tgu_sandbox.processes import stop_process, wait_until


def test_db_prints_the_url_of_a_deployed_database_on_the_real_clock_and_cleans_up(sandbox):
    with sandbox("db") as running:
        with psycopg.connect(running.process.stdout.readline().strip()) as connection:
            assert connection.execute("select core.now() = statement_timestamp() from tgu.settings").fetchone()[0]
            assert connection.execute("select command from cron.job").fetchall() == [("call ops.tick()",)]

        assert stop_process(running.process, signal.SIGTERM) == 0
        assert running.leftovers() == []


def test_ctrl_c_while_the_demo_starts_fails_it_and_leaves_nothing_behind(sandbox):
    with sandbox("demo") as running:
        wait_until(lambda: list(running.folder.glob("*/data/postmaster.opts")), "the server to start")

        assert stop_process(running.process, signal.SIGINT) == 1
        assert "Traceback" not in running.process.stderr.read()
        assert running.leftovers() == []


@pytest.fixture
def catalogue(monkeypatch):
    ages = [timedelta(days=-400), timedelta(minutes=95), timedelta(hours=2), timedelta(0), timedelta(days=30)]
    fleet = [replace(constellation(1, EPOCH + age)[0], norad_id=number) for number, age in enumerate(ages)]
    monkeypatch.setattr(scenario, "read_elements", lambda _: fleet)
    return "fleet.tle"


def test_stray_epochs_in_a_catalogue_do_not_move_the_start(catalogue):
    assert scenario.make_scenario(None, 3, catalogue, None).start == datetime(2026, 3, 1, 1, tzinfo=UTC)


def test_more_spacecraft_than_the_file_holds_are_refused(catalogue):
    with pytest.raises(UserError, match="holds only 5"):
        scenario.make_scenario(6, 3, catalogue, None)
