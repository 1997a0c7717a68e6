import asyncio
import sys

import click

from tgu_bridge.db.preflight import check_server
from tgu_bridge.db.sqitch import find_sqitch, run_sqitch
from tgu_bridge.settings import DatabaseSettings, load


def sqitch(*arguments: str) -> None:
    find_sqitch()  # before any connection is made
    url = load(DatabaseSettings).database_url.get_secret_value()
    settings = asyncio.run(check_server(url, deploying=arguments[0] == "deploy"))
    sys.exit(run_sqitch(url, *arguments, settings=settings).returncode)


@click.group("db")
def command() -> None:
    """Run sqitch on the packaged project, in the database that TGU_DATABASE_URL names. Connect as its owner."""


@command.command()
@click.option("--to", metavar="CHANGE", help="Stop at this change or @tag.")
def deploy(to: str | None) -> None:
    """Bring the schema up to date, installing pgmq first if needed."""
    sqitch("deploy", *(["--to", to] if to else []))


@command.command()
def verify() -> None:
    """Check that every deployed change is in place."""
    sqitch("verify")


@command.command()
@click.option("--to", metavar="CHANGE", help="Go back only to this change or @tag.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def revert(to: str | None, yes: bool) -> None:
    """Remove the schema, with all its data."""
    if not yes:
        click.confirm(f"Revert {f'to {to}' if to else 'everything'}, and lose the data that it holds?", abort=True)
    sqitch("revert", "-y", *(["--to", to] if to else []))


@command.command()
def status() -> None:
    """Show what is deployed and what is not."""
    sqitch("status")
