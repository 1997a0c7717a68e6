"""Runs each file of tests/sql with pg_prove. Each rolls back, so they share a database."""

import os
import subprocess
from pathlib import Path

import pytest

from tgu_bridge.db.sqitch import libpq_environment

SQL_TESTS = Path(__file__).parents[1] / "sql"
FILES = sorted(path for path in SQL_TESTS.glob("*/*.sql") if path.parent.name != "helpers")


@pytest.fixture(scope="module")
def environment(new_database):
    with new_database() as database:
        yield os.environ | libpq_environment(database.url())


@pytest.mark.parametrize("file", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_sql(file, environment):
    done = subprocess.run(["pg_prove", "--verbose", file], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
