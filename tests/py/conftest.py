import itertools
import os
import warnings
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from support.database import Database
from support.system import System
from tgu_sandbox.kafka import ApacheKafka, EmbeddedKafka, KafkaUnavailableError
from tgu_sandbox.postgres import Cluster
from tgu_sandbox.schema import deploy_schema, install_clock

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SQL_HELPERS = sorted((Path(__file__).parents[1] / "sql" / "helpers").glob("*.sql"))
database_numbers = itertools.count()

IN_DOCKER = os.environ.get("TGU_TEST_BACKEND") == "docker"
if IN_DOCKER:
    from support import docker


@pytest.fixture(scope="session")
def cluster():
    with docker.Postgres() if IN_DOCKER else Cluster(fsync="off") as running:
        yield running


@pytest.fixture(scope="session")
def new_database(cluster):
    """Makes copies of one deployment that has the movable clock, pgTAP and the helpers of tests/sql/helpers."""
    deploy_schema(cluster, "deployed")
    install_clock(cluster.url("deployed"))
    with psycopg.connect(cluster.url("deployed")) as connection:
        connection.execute("create extension pgtap; create schema test")
        for helpers in SQL_HELPERS:
            connection.execute(helpers.read_bytes())

    with psycopg.connect(cluster.url("postgres"), autocommit=True) as admin:

        def copy():
            name = f"test_{next(database_numbers)}"
            admin.execute(f"create database {name} template deployed owner tgu_owner strategy file_copy")
            database = Database(cluster, name)
            database.callback(admin.execute, f"drop database {name} with (force)")
            return database

        yield copy


@pytest.fixture
def db(new_database):
    with new_database() as database:
        yield database


@pytest.fixture(scope="session")
def kafka():
    with ExitStack() as stack:
        try:
            broker = stack.enter_context(docker.Kafka() if IN_DOCKER else ApacheKafka())
        except KafkaUnavailableError as error:
            if os.environ.get("CI"):
                raise
            warnings.warn(f"{error} The tests use librdkafka's embedded broker instead.", stacklevel=1)
            broker = stack.enter_context(EmbeddedKafka())
        yield broker


@pytest.fixture
def system(db, kafka):
    with System(db, kafka) as running:
        yield running
        assert running.breaches() == []
        assert running.gateway.duplicate_starts() == []


@pytest.fixture
def zeebe_address(system):
    """For tests that need none of the stand-in's records or faults."""
    if IN_DOCKER:
        return system.enter_context(docker.zeebe(lambda decision: system.send("decisions", decision)))
    return system.gateway.address
