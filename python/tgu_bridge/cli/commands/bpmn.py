import asyncio

import click

from tgu_bridge.project import BPMN_FILE
from tgu_bridge.services.zeebe import Zeebe
from tgu_bridge.settings import ZeebeSettings, load


async def send(settings: ZeebeSettings) -> None:
    async with Zeebe(settings) as zeebe:
        [process] = (await zeebe.deploy(BPMN_FILE)).deployments
    click.echo(f"Deployed {BPMN_FILE.stem} as version {process.version}.")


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
