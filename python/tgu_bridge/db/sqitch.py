"""Runs sqitch on the packaged project."""

import os
import subprocess
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from psycopg import pq
from psycopg.conninfo import conninfo_to_dict

from tgu_bridge.db.programs import find_program
from tgu_bridge.project import SQITCH_PROJECT


def libpq_environment(database_url: str) -> dict[str, str]:
    """The URL as PG* variables: a password on a command line is visible to every user of the machine."""
    variables = {option.keyword.decode(): option.envvar for option in pq.Conninfo.get_defaults()}
    return {
        variable.decode(): str(value)
        for keyword, value in conninfo_to_dict(database_url).items()
        if (variable := variables[keyword])
    }


def find_sqitch() -> Path:
    return find_program("sqitch", "sqitch libdbd-pg-perl postgresql-client")


def run_sqitch(
    database_url: str, *arguments: str, capture: bool = False, settings: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    if arguments[0] == "deploy":
        arguments += ("--set", f"pgmq_sql={files('pgmq.sql') / 'pgmq.sql'}")
    deployer = {"SQITCH_FULLNAME": "tgu db", "SQITCH_EMAIL": "tgu@localhost"}
    environment = deployer | dict(os.environ) | libpq_environment(database_url)
    for name, value in (settings or {}).items():
        environment["PGOPTIONS"] = f"{environment.get('PGOPTIONS', '')} -c {name}={value}"
    return subprocess.run(
        [find_sqitch(), "--no-pager", *arguments],
        cwd=SQITCH_PROJECT,
        env=environment,
        capture_output=capture,
        text=True,
        check=False,
    )
