"""`tgu-sandbox db`."""

import signal
from contextlib import suppress

import click

from tgu_sandbox.postgres import Cluster
from tgu_sandbox.processes import exit_on_termination
from tgu_sandbox.schema import deploy_schema


@click.command("db")
def command() -> None:
    """Run a private PostgreSQL with the schema, on the real clock, until signalled.

    The first line is its URL. The users tgu_reader, tgu_operator, tgu_bridge and tgu_owner have the same password.
    """
    exit_on_termination()
    with suppress(KeyboardInterrupt), Cluster() as cluster:
        deploy_schema(cluster)
        click.echo(cluster.url())
        click.echo("Ctrl-C stops it and deletes its data.", err=True)
        while True:
            signal.pause()
