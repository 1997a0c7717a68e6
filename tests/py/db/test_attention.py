"""What holds for ops.attention and the views as a whole. tests/sql/attention has a scenario for each kind."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tgu_bridge.db.sqitch import libpq_environment
from tgu_bridge.pod.roles import JOB_ROLES, KAFKA_ROLES

ROOT = Path(__file__).parents[3]


def text_of(pattern):
    return "\n".join(path.read_text() for path in ROOT.glob(pattern))


def test_every_kind_has_a_scenario_a_runbook_section_and_an_alert(db):
    kinds = set(db.column("select unnest(enum_range(null::ops.attention_kind))::text"))
    flagged = re.findall(r"raise_flag\('(\w+)'", text_of("deploy/*/*.sql"))
    derived = re.findall(r"select '([A-Z_]+)'", text_of("deploy/ops/*_findings.sql"))
    assert {*flagged, *derived} <= kinds
    assert kinds <= set(re.findall(r"[A-Z_]+", text_of("tests/sql/attention/*.sql")))
    assert kinds == set(re.findall(r"^### ([A-Z_]+)$", text_of("docs/runbook.md"), re.M))
    assert kinds == set("|".join(re.findall(r'kind=~"(.*?)"', text_of("deployment/alerts.yml"))).split("|"))


def test_every_link_of_an_alert_leads_to_a_section():
    sections = {title.lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", text_of("docs/runbook.md"), re.M)}
    assert set(re.findall(r"runbook.md#([\w-]+)", text_of("deployment/alerts.yml"))) <= sections


def test_every_working_role_is_missed_when_it_has_no_pod(db):
    assert set(db.column("select subject from ops.attention where kind = 'NO_POD'")) == {*JOB_ROLES, *KAFKA_ROLES}


def test_a_stale_tick_is_mended_by_its_remedy(db):
    """Here and not in pgTAP, because the tick commits."""
    db.run("select test.calmly_at('0h'), sandbox.set_clock(test.at('4 min'))")
    db.run("update ops.pod set seen_at = core.now()")
    [row] = db.rows("select * from ops.attention")
    assert row.kind == "STALE_TICK"
    db.connect("tgu_operator", autocommit=True).execute(row.remedy)
    assert db.rows("select * from ops.attention") == []


def test_every_view_fits_120_columns_in_psql(db):
    db.run("""select test.planned_fleet(variadic array(select generate_series(270001, 270009)::bigint)), test.issue();
        update tgu.spacecraft_snapshot set name = 'COSMO-SKYMED SECOND GENERATION 2';
        update tgu.spacecraft_visibility_snapshot
        set pass_kpp_ids = array_replace(pass_kpp_ids, 'A', 'KRASNOYARSK'), fetched_at = test.at('-12 days 1 s');
        update tgu.planned_plan set kpp_id = 'KRASNOYARSK', start_time = start_time + '0.123456 s';
        update tgu.status_change set actor = 'tgu_operator via psql', cause = 'DECISION_TIMEOUT'""")
    environment = os.environ | libpq_environment(db.url("tgu_reader"))
    for view in ("fleet", "schedule", "passes", "history", "gaps", "station_conflicts"):
        shown = subprocess.check_output(["psql", "-Xc", f"table tgu.{view}"], env=environment, text=True)
        assert "(0 rows)" not in shown
        assert max(map(len, shown.splitlines())) <= 120, shown


@pytest.fixture(scope="module")
def long_history(new_database):
    with new_database() as db:
        db.run("""select test.planned_fleet(variadic array(select generate_series(1, 20)::bigint)), test.issue();
            select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt where spacecraft_id < '2';
            insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id, status, accepted_at)
            select c.spacecraft_id, t, t + '6h', 'A', 'ACCEPTED', t
            from generate_series(test.at('-250 days'), test.at('-6h'), '6h') t, tgu.spacecraft_snapshot c""")
        db.run("update tgu.status_change set changed_at = test.at('-1 day')")
        db.run("analyze")
        yield db


@pytest.mark.parametrize(
    "source",
    [
        "ops.attention",
        "ops.metrics()",
        "ops.overview()",
        "tgu.fleet",
        "tgu.schedule",
        "tgu.gaps",
        "tgu.station_conflicts",
    ],
)
def test_ended_plans_are_not_read(long_history, source):
    with long_history.connect() as session:
        session.execute(f"select * from {source}")
        [(read,)] = session.execute(
            """select sum(seq_tup_read + idx_tup_fetch) from pg_stat_xact_user_tables
               where relname in ('planned_plan', 'status_change')"""
        )
    assert 0 < read < 1000, "of 20,000 ended plans"
