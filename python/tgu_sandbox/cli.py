"""The `tgu-sandbox` command."""

import click

from tgu_bridge.cli.lazy_group import LazyGroup

COMMANDS = {
    "demo": "Run the whole system for simulated days.",
    "db": "Run a private PostgreSQL with the schema.",
    "ballistics": "Serve NSI and ballistics from orbital elements.",
}
EXTRA_LIBRARIES = ("numpy", "sgp4")


class SandboxGroup(LazyGroup):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            return super().get_command(ctx, cmd_name)
        except ModuleNotFoundError as error:
            if error.name not in EXTRA_LIBRARIES:
                raise
        raise click.ClickException("this command needs the sandbox's libraries: pip install 'tgu-bridge[sandbox]'")


@click.group(cls=SandboxGroup, package="tgu_sandbox.commands", summaries=COMMANDS)
@click.version_option(package_name="tgu-bridge")
def main() -> None:
    """Run tgu against private services on loopback."""
