"""What the 0.1.0 manual describes still works on a database that was filled at 0.1.0 and upgraded.

manual_0.1.0/ holds the manual's examples, and what release 0.1.0 answered. A release may add fields, and no more.
"""

import json
import re
import shlex
from pathlib import Path
from string import Template
from uuid import uuid4

import pytest
import yaml

from support.database import run_in_psql
from support.releases import upgraded_system
from support.system import run_tgu
from tgu_bridge.settings import GROUPS, PREFIX

FOLDER = Path(__file__).with_name("manual_0.1.0")
MANUAL = yaml.safe_load((FOLDER / "interfaces.yaml").read_text())
SCHEMAS = "('core', 'tgu', 'imaging', 'ops')"
COLUMNS = f"""
    select c.oid::regclass::text, a.attnum, a.attname, a.atttypid::regtype::text
    from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0
    where c.relkind in ('r', 'v') and c.relnamespace::regnamespace::text in {SCHEMAS}
      and has_table_privilege('tgu_reader', c.oid, 'select')"""
FUNCTIONS = f"""
    select oid::regproc::text, pg_get_function_arguments(oid), pg_get_function_result(oid), pronargs - pronargdefaults
    from pg_proc
    where pronamespace::regnamespace::text in {SCHEMAS} and has_function_privilege('tgu_operator', oid, 'execute')
      and oid::regproc::text = any (%s)"""


def fields_of(value, path=""):
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, path)}
    if isinstance(value, dict):
        return {field for name, item in value.items() for field in {path + name} | fields_of(item, f"{path}{name}.")}
    return set()


def with_ids(text, db):
    [ids] = db.rows(
        """select a.plan_id as plan, a.attempt_id as attempt,
             (select request_id from imaging.request where name ~ 'half') as request
           from tgu.plan_issue_attempt a where a.spacecraft_id = '3'"""
    )
    return Template(text).substitute(ids._asdict(), event=uuid4(), folder=FOLDER)


@pytest.fixture(scope="module")
def system(databases, kafka):
    with upgraded_system(databases, kafka) as system:
        system.ballistics.replies[1] = (FOLDER / "passes.json").read_bytes()
        system.api = system.client(system.pod("http,signals,decisions,routes", test_controller_enabled=True))
        yield system
        assert system.breaches() == []


def test_tables_and_views_keep_their_columns_in_their_places(databases, system):
    assert set(databases.filled_at("0.1.0").rows(COLUMNS)) - set(system.db.rows(COLUMNS)) == set()


def test_functions_keep_their_arguments_and_results(databases, system):
    names = MANUAL["functions"].split()
    old, new = (sorted(db.rows(FUNCTIONS, names)) for db in (databases.filled_at("0.1.0"), system.db))
    assert len(old) == len(names)
    for (name, arguments, *rest), (new_name, new_arguments, *new_rest) in zip(old, new, strict=True):
        assert (name, arguments, *rest) == (new_name, new_arguments[: len(arguments)], *new_rest)


def test_the_sql_runs(databases):
    run_in_psql(databases.upgraded_from("0.1.0").url("tgu_operator"), (FOLDER / "operator.sql").read_text())


def test_variables_keep_their_defaults():
    fields = {PREFIX + name.upper(): field for group in GROUPS for name, field in group.model_fields.items()}
    defaults = {name: field.get_default(call_default_factory=True) for name, field in fields.items()}
    defaults |= {name: "required" for name, field in fields.items() if field.is_required()}
    assert {name: str(defaults[name]) for name in MANUAL["variables"]} == MANUAL["variables"]


@pytest.mark.parametrize("example", MANUAL["commands"], ids=lambda example: example["tgu"])
def test_command(system, example):
    arguments, url = shlex.split(with_ids(example["tgu"], system.db)), system.db.url(example.get("as", "tgu_bridge"))
    done = run_tgu(*arguments, environment=system.environment, database_url=url)
    assert done.returncode == 0, done.stdout + done.stderr
    assert example.get("says", "") in done.stdout
    if "fields" in example:
        assert set(example["fields"].split()) - fields_of(json.loads(done.stdout)) == set()


@pytest.mark.parametrize("example", MANUAL["http"], ids=lambda example: example["call"])
def test_http_call(system, example):
    method, path = with_ids(example["call"], system.db).split()
    body = json.loads(with_ids(example["body"], system.db)) if "body" in example else None
    answer = system.api.request(method, path, json=body)
    assert answer.status_code == example["status"], answer.text
    if "fields" in example:
        assert set(example["fields"].split()) - fields_of(answer.json()) == set()


def test_metrics_keep_their_names(system):
    served = re.findall(r"^# TYPE (\S+)", system.api.get("/metrics").text, re.MULTILINE)
    assert set(MANUAL["metrics"].split()) - set(served) == set()


@pytest.mark.parametrize("example", MANUAL["messages"], ids=lambda example: example["topic"])
def test_kafka_message(system, example):
    assert not system.db.value(example["effect"])
    system.send(example["topic"], with_ids(example["value"], system.db).encode())
    system.db.wait_for(example["effect"])
