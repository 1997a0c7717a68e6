"""Writes schema/*.sql from a fresh deployment."""

from pathlib import Path

import psycopg

from tgu_sandbox.postgres import Cluster
from tgu_sandbox.schema import deploy_schema

FOLDER = Path(__file__).parents[1] / "schema"
HEADER = "-- Today's types and tables, for reading. `make schema` writes this file; sqitch deploys from deploy/.\n\n"


def schema_files(connection: psycopg.Connection) -> dict[Path, str]:
    definitions = connection.execute(Path(__file__).with_suffix(".sql").read_bytes())
    return {FOLDER / f"{schema}.sql": HEADER + text for schema, text in definitions}


if __name__ == "__main__":
    with Cluster(fsync="off") as cluster:
        deploy_schema(cluster)
        with psycopg.connect(cluster.url()) as connection:
            for file, text in schema_files(connection).items():
                file.write_text(text)
