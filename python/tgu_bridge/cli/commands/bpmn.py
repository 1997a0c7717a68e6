import asyncio

import click

from tgu_bridge.project import BPMN_FILE
from tgu_bridge.services.zeebe import Zeebe
from tgu_bridge.settings import ZeebeSettings, load


async def send(settings: ZeebeSettings) -> None:
    async with Zeebe(settings) as zeebe:
        version = await zeebe.deploy(BPMN_FILE.name, BPMN_FILE.read_bytes())
    click.echo(f"Deployed {BPMN_FILE.stem} as version {version}.")
    if settings.zeebe_process_id == BPMN_FILE.stem:
        click.echo("It can be started by message, so that a start with an unknown outcome settles itself. In psql:")
        click.echo("  update tgu.settings set start_by_message = true;")
    else:
        click.echo(f"Pods start {settings.zeebe_process_id} instead, as TGU_ZEEBE_PROCESS_ID says.")


@click.group("bpmn")
def command() -> None:
    """The BPMN process that issues a plan."""


@command.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def deploy(yes: bool) -> None:
    """Deploy the process to the gateway at TGU_ZEEBE_ADDRESS."""
    settings = load(ZeebeSettings)
    if not yes:
        question = f"New starts of {BPMN_FILE.stem} at {settings.zeebe_address}, by any service, will use this file."
        click.confirm(f"{question} Deploy?", abort=True)
    asyncio.run(send(settings))
