"""A click group that imports a command only when it is called, so that `--help` starts at once."""

from importlib import import_module
from typing import Any

import click

from tgu_bridge.errors import UserError


class LazyGroup(click.Group):
    """`extras` names the package's extra that brings each optional library."""

    def __init__(
        self, *, package: str, summaries: dict[str, str], extras: dict[str, str] | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.package = package
        self.summaries = summaries
        self.extras = extras or {}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.summaries:
            return None
        try:
            command: click.Command = import_module(f"{self.package}.{cmd_name.replace('-', '_')}").command
        except ModuleNotFoundError as error:
            if (extra := self.extras.get(error.name or "")) is None:
                raise
            remedy = f"pip install 'tgu-bridge[{extra}]'"
            raise click.ClickException(f"this command needs the extra {extra}: {remedy}") from None
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self.summaries.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
