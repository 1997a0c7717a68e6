"""Puts the schema into a private cluster the way a managed service would: as an owner who is no superuser."""

from pathlib import Path

import psycopg
from psycopg import sql

from tgu_bridge.db.sqitch import run_sqitch
from tgu_bridge.errors import UserError
from tgu_sandbox.postgres import CRON_DATABASE, Cluster

OWNER = "tgu_owner"
ROLES = ("tgu_reader", "tgu_operator", "tgu_bridge")


def create_database(cluster: Cluster, database: str = CRON_DATABASE) -> None:
    """What an administrator does once: the owner, the database and the extensions that need a superuser."""
    with psycopg.connect(cluster.url("postgres"), autocommit=True) as admin:
        if not admin.execute("select from pg_roles where rolname = %s", [OWNER]).rowcount:
            admin.execute(sql.SQL("create role tgu_owner login createrole password {}").format(cluster.password))
        admin.execute(sql.SQL("create database {} owner tgu_owner").format(sql.Identifier(database)))
    with psycopg.connect(cluster.url(database)) as admin:
        admin.execute("create extension postgis")
        if database == CRON_DATABASE:
            admin.execute("create extension pg_cron; grant usage on schema cron to tgu_owner")


def deploy_schema(cluster: Cluster, database: str = CRON_DATABASE) -> None:
    """Create the database, deploy into it, and let the three roles log in."""
    create_database(cluster, database)
    done = run_sqitch(cluster.url(database, OWNER), "deploy", "--no-verify", capture=True)
    if done.returncode:
        raise UserError(f"sqitch deploy failed:\n{done.stdout}{done.stderr}")
    allow_logins(cluster)


def allow_logins(cluster: Cluster) -> None:
    with psycopg.connect(cluster.url("postgres")) as admin:
        for role in ROLES:
            admin.execute(sql.SQL("alter role {} login password {}").format(sql.Identifier(role), cluster.password))


def install_clock(superuser_url: str) -> None:
    """Add `sandbox.set_clock` and `sandbox.travel` to a throw-away database."""
    with psycopg.connect(superuser_url) as admin:
        admin.execute(Path(__file__).with_name("clock.sql").read_bytes())
