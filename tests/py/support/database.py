"""A test's own database, and short ways to ask it things."""

import os
import subprocess
from contextlib import ExitStack

import psycopg
from psycopg.rows import namedtuple_row

from tgu_bridge.db.sqitch import libpq_environment
from tgu_sandbox.postgres import SUPERUSER
from tgu_sandbox.processes import wait_until


def run_in_psql(url, script):
    command = ["psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--echo-errors"]
    done = subprocess.run(
        command, input=script, env=os.environ | libpq_environment(url), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


class Database(ExitStack):
    """Calls run as the superuser, each in a transaction of its own."""

    def __init__(self, cluster, name):
        super().__init__()
        self.cluster = cluster
        self.name = name
        self.connection = self.connect(autocommit=True)

    def url(self, user=SUPERUSER):
        return self.cluster.url(self.name, user)

    def connect(self, user=SUPERUSER, autocommit=False):
        """Another session, closed with the test."""
        connection = psycopg.connect(self.url(user), autocommit=autocommit, row_factory=namedtuple_row)
        self.callback(connection.close)
        return connection

    def run(self, query, *parameters):
        return self.connection.execute(query, parameters or None)

    def rows(self, query, *parameters):
        return self.run(query, *parameters).fetchall()

    def column(self, query, *parameters):
        return [row[0] for row in self.rows(query, *parameters)]

    def value(self, query, *parameters):
        return next(iter(self.column(query, *parameters)), None)

    def wait_for(self, query, *parameters, timeout=60):
        return wait_until(lambda: self.value(query, *parameters), query, timeout)

    def wait_until_blocked(self, connection):
        self.wait_for("select cardinality(pg_blocking_pids(%s)) > 0", connection.info.backend_pid)
