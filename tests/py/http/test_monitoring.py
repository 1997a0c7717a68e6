"""/metrics of a real pod, and the alert rules."""

import re
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tgu_sandbox.pods import PodProcess

ROOT = Path(__file__).parents[3]
ALERTS = ROOT / "deployment" / "alerts.yml"
PROMTOOL = Path(sys.executable).with_name("promtool")


def scrape(database_url):
    with PodProcess({"TGU_DATABASE_URL": database_url}, only="http") as pod:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{pod.url}/metrics", timeout=60) as response:
            return response.read().decode()


def samples(page):
    families = text_string_to_metric_families(page)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def promtool(*arguments, input=None):
    done = subprocess.run([PROMTOOL, *arguments], input=input, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def page(new_database):
    with new_database() as db:
        db.run("select test.planned_fleet(40001, 40002), test.issue('UNAVAILABLE'), tgu.request_rebuild('40001')")
        db.run("select test.calmly_at('1 min')")
        return scrape(db.url("tgu_bridge"))


def test_the_databases_gauges_are_served(page):
    values = samples(page)
    assert values["tgu_database_up",] == 1
    assert values["tgu_attention", "AMBIGUOUS_START"] == 2
    assert values["tgu_attention", "DEAD_LETTER"] == 0
    assert values["tgu_attempts_last_hour", "AMBIGUOUS"] == 2
    assert values["tgu_jobs", "REBUILD", "PENDING"] == 1
    assert values["tgu_oldest_job_age_seconds", "REBUILD"] == 60
    assert values["tgu_tick_age_seconds",] == 0
    assert not any("40001" in labels for labels in values)


def test_the_page_passes_promtools_lint(page):
    promtool("check", "metrics", input=page)


def test_the_pods_own_metrics_are_served_while_the_database_is_down():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        values = samples(scrape(f"postgresql://127.0.0.1:{closed.getsockname()[1]}/d"))
    assert values["tgu_database_up",] == 0
    assert values["tgu_issue_lateness_seconds_count",] == 0


def test_the_rules_are_sound_and_fire_as_their_unit_tests_say():
    promtool("check", "rules", ALERTS)
    promtool("test", "rules", ALERTS.with_name("alerts_test.yml"))


def test_alerts_and_the_manual_name_exactly_the_metrics_that_are_served(page):
    served = {name for name in re.findall(r"^# TYPE (tgu_\w+)", page, re.M) if not name.endswith("_created")}
    used = {re.sub(r"_(bucket|count)$", "", name) for name in re.findall(r"tgu_\w+", ALERTS.read_text())}
    assert used <= served
    assert set(re.findall(r"^\| `(tgu_\w+)", (ROOT / "docs" / "monitoring.md").read_text(), re.M)) == served
