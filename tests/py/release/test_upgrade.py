"""A database that was filled at the last release, upgraded, against one deployed afresh."""

import os
import secrets
import subprocess
from collections import Counter
from contextlib import ExitStack
from difflib import unified_diff
from pathlib import Path

import psycopg
import pytest

from support.checkout import REPOSITORY
from support.database import Database
from tgu_bridge.db.sqitch import libpq_environment, run_sqitch
from tgu_sandbox.postgres import server_program
from tgu_sandbox.schema import OWNER, create_database

COLUMNS = """
    select c.oid::regclass::text, string_agg(quote_ident(a.attname), ', ' order by a.attnum)
    from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
    where c.relkind = 'r' and c.relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops', 'pgmq')
    group by 1
"""


class Databases(ExitStack):
    def __init__(self, cluster):
        super().__init__()
        self.cluster = cluster
        self.admin = self.enter_context(psycopg.connect(cluster.url("postgres"), autocommit=True))

    def new(self, template=None):
        name = f"release_{secrets.token_hex(4)}"
        if template:
            template.connection.close()
            self.admin.execute(f"create database {name} template {template.name} owner {OWNER} strategy file_copy")
        else:
            create_database(self.cluster, name)
        self.callback(self.admin.execute, f"drop database {name} with (force)")
        return self.enter_context(Database(self.cluster, name))


def sqitch(checkout, db, *arguments):
    done = run_sqitch(db.url(OWNER), *arguments, "--chdir", str(checkout.path), capture=True)
    assert done.returncode == 0, done.stdout[-500:] + done.stderr
    return db


def schema(db):
    command = [server_program("pg_dump"), "--schema-only", "--exclude-schema=sqitch"]
    dump = subprocess.check_output(command, env=os.environ | libpq_environment(db.url()), text=True)
    return [line for line in dump.splitlines() if not line.startswith("\\")]  # \restrict has a random key


def assert_same_schema(db, expected, what):
    difference = "\n".join(unified_diff(expected, schema(db), lineterm=""))
    assert not difference, f"{what}:\n{difference}"


def contents(db, columns):
    """A migration that changes released rows or columns on purpose must say so here."""
    return {table: Counter(db.column(f"select row({names})::text from {table}")) for table, names in columns}


def assert_upgrades(checkout, db, fresh):
    """`db` is at the checkout's last tag, and filled."""
    released_schema = schema(db)
    assert len(db.column("select distinct status from tgu.plan_issue_attempt")) == 5
    assert len(db.column("select distinct status from imaging.request")) == 3
    columns = db.rows(COLUMNS)
    before = contents(db, columns)

    sqitch(checkout, db, "deploy")

    assert_same_schema(db, schema(fresh), "the upgraded schema differs from a fresh one")
    after = contents(db, columns)
    assert not [table for table in before if before[table] - after[table]], "rows were lost or changed"
    assert db.rows("select * from ops.check_invariants()") == []
    sqitch(checkout, db, "revert", "-y", "--to", checkout.last_tag)
    assert_same_schema(db, released_schema, "a revert does not restore the released schema")


@pytest.fixture(scope="module")
def databases(cluster):
    with Databases(cluster) as made:
        yield made


@pytest.fixture(scope="module")
def released(databases):
    """An empty and a filled database at the last release. Tests copy them, to save deployments."""
    empty = sqitch(REPOSITORY, databases.new(), "deploy", "--no-verify", "--to", REPOSITORY.last_tag)
    filled = databases.new(empty)
    filled.run(Path(__file__).with_name("fill.sql").read_text())
    return empty, filled


def test_a_database_filled_at_the_last_release_upgrades_to_the_fresh_schema_with_its_data(databases, released):
    empty, filled = map(databases.new, released)
    assert_upgrades(REPOSITORY, filled, sqitch(REPOSITORY, empty, "deploy", "--no-verify"))


@pytest.fixture(scope="module")
def try_upgrade(databases, released, just_released):
    """The same check after a simulated release."""
    empty, filled = (sqitch(just_released, databases.new(db), "deploy", "--no-verify") for db in released)
    return lambda checkout: assert_upgrades(
        checkout, databases.new(filled), sqitch(checkout, databases.new(empty), "deploy")
    )


def test_a_rework_and_a_new_column_pass(checkout, try_upgrade):
    checkout.rework()
    table = "alter table tgu.planned_plan"
    checkout.add("tgu/remark", f"{table} add remark text not null default '';", f"{table} drop remark;")
    try_upgrade(checkout)


@pytest.mark.parametrize(
    ("deploy", "complaint"),
    [
        ("alter table tgu.planned_plan add remark text not null;", "contains null values"),
        ("delete from core.dead_letter;", "rows were lost or changed"),
        ("select 'create table tgu.extra ()' from tgu.planned_plan limit 1 \\gexec", "differs from a fresh one"),
        ("create table tgu.extra ();", "a revert does not restore"),
    ],
    ids=["works only when empty", "loses data", "depends on data", "incomplete revert"],
)
def test_a_bad_migration_fails(checkout, try_upgrade, deploy, complaint):
    checkout.add("tgu/bad", deploy)
    with pytest.raises(AssertionError, match=complaint):
        try_upgrade(checkout)
