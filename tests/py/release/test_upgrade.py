"""A database that was filled at a release, upgraded, against one deployed afresh."""

import os
import subprocess
from collections import Counter
from difflib import unified_diff

import pytest

from support.checkout import REPOSITORY
from support.releases import FILLS, sqitch, tag_of
from tgu_bridge.db.sqitch import libpq_environment
from tgu_sandbox.postgres import server_program

COLUMNS = """
    select c.oid::regclass::text, string_agg(quote_ident(a.attname), ', ' order by a.attnum)
    from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
    where c.relkind = 'r' and c.relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops', 'pgmq')
    group by 1
"""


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


def assert_upgrades(checkout, db, tag, fresh):
    """`db` is at this tag of the checkout, and filled."""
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
    sqitch(checkout, db, "revert", "-y", "--to", tag)
    assert_same_schema(db, released_schema, "a revert does not restore the released schema")


@pytest.fixture(scope="module")
def fresh(databases):
    return sqitch(REPOSITORY, databases.new(), "deploy", "--no-verify")


def test_every_release_has_a_fill():
    assert [tag for tag in REPOSITORY.tags if tag.removeprefix("@v") not in FILLS] == []


@pytest.mark.parametrize("release", FILLS)
def test_a_database_filled_at_a_release_upgrades_to_the_fresh_schema_with_its_data(databases, fresh, release):
    assert_upgrades(REPOSITORY, databases.filled_at(release), tag_of(release), fresh)


def test_a_database_with_the_newest_data_can_go_back_to_the_release_before(databases):
    *_, earlier, newest = FILLS
    db = sqitch(REPOSITORY, databases.filled_at(newest), "revert", "-y", "--to", tag_of(earlier))
    assert_same_schema(db, schema(databases.filled_at(earlier)), "a revert does not restore the released schema")
    assert db.rows("select * from ops.check_invariants()") == []


@pytest.fixture(scope="module")
def try_upgrade(databases, fresh, just_released):
    """The same check after a simulated release."""
    empty, filled = databases.new(fresh), databases.filled_at(list(FILLS)[-1])
    for db in (empty, filled):
        sqitch(just_released, db, "deploy", "--no-verify")
    return lambda checkout: assert_upgrades(
        checkout, databases.new(filled), checkout.tags[-1], sqitch(checkout, databases.new(empty), "deploy")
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
