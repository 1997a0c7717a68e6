"""The ```sql blocks of every page run in psql, in their order, on one database per page."""

import re
from pathlib import Path

import pytest

from support.database import run_in_psql
from tgu_sandbox.postgres import Cluster
from tgu_sandbox.schema import OWNER, deploy_schema

ROOT = Path(__file__).parents[3]
EXAMPLES = {
    page.name: "".join(blocks)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if page.exists() and (blocks := re.findall(r"^ *```sql\n(.*?)^ *```", page.read_text(), re.M | re.S))
}

FLEET = """
    select test.planned_fleet(40001, 40002);
    update tgu.spacecraft_visibility_snapshot set pass_kpp_ids = array_replace(pass_kpp_ids, 'A', 'SVALBARD');
    update tgu.planned_plan set kpp_id = 'SVALBARD', end_kpp_id = 'SVALBARD';
"""
BAD_NIGHT = """
    select test.issue('UNAVAILABLE');
    select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt where spacecraft_id = '40002';
    select tgu.request_refresh('40001'), test.fail_all('REFRESH', 'HTTP 503');
    select core.publish(array[('s', 't', null, '{}', null)::core.event]), test.fail_all('PUBLISH', 'too large');
"""
# These are for operators, so they run as one. Other pages run as the owner, on the real clock with nothing stored.
SCENES = {"runbook.md": FLEET + BAD_NIGHT, "sql-reference.md": FLEET, "cut-over.md": FLEET, "stations.md": FLEET}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_sql_examples_run(page, db):
    if page in SCENES:
        db.run(SCENES[page])
        run_in_psql(db.url("tgu_operator"), EXAMPLES[page])
    elif "cron." in EXAMPLES[page]:
        with Cluster(fsync="off") as cluster:  # the one database that has pg_cron
            deploy_schema(cluster)
            for_an_administrator = "schedule_in_database" in EXAMPLES[page]
            run_in_psql(cluster.url() if for_an_administrator else cluster.url(user=OWNER), EXAMPLES[page])
    else:
        run_in_psql(db.url(OWNER), EXAMPLES[page])


def test_the_reference_lists_every_verb_and_sqlstate(db):
    reference = (ROOT / "docs" / "sql-reference.md").read_text()
    verbs = db.column(
        """select oid::regproc::text from pg_proc
           where pronamespace::regnamespace::text in ('tgu', 'ops') and prosrc ~ 'record_(action|override)'
             and has_function_privilege('tgu_operator', oid, 'execute') and proname <> 'take_for_replay'"""
    )
    assert "tgu.hold_spacecraft" in verbs
    assert [verb for verb in verbs if f"`{verb}(" not in reference] == []
    raised = {code for script in ROOT.glob("deploy/*/*.sql") for code in re.findall(r"TG\d{3}", script.read_text())}
    assert raised == set(re.findall(r"TG\d{3}", reference))
