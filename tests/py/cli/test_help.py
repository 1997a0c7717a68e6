"""The help of every command of the three programs."""

import pkgutil
from importlib import import_module

import click
import pytest
from click.testing import CliRunner

import tgu_bridge.cli
import tgu_orbits.cli
import tgu_sandbox.cli

PROGRAMS = {"tgu": tgu_bridge.cli.main, "tgu-orbits": tgu_orbits.cli.main, "tgu-sandbox": tgu_sandbox.cli.main}


def walk(command, words=()):
    yield words, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from walk(command.get_command(context, name), (*words, name))


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("width", [40, 200])
def test_every_command_says_what_it_does_and_explains_each_option(program, width):
    for words, command in walk(PROGRAMS[program]):
        result = CliRunner().invoke(
            PROGRAMS[program], [*words, "--help"], prog_name=program, terminal_width=width, catch_exceptions=False
        )

        assert (result.exit_code, result.stdout.split()[: len(words) + 2]) == (0, ["Usage:", program, *words])
        assert command.help, words
        assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == [], words


@pytest.mark.parametrize("program", PROGRAMS)
def test_every_module_of_commands_is_listed(program):
    group = PROGRAMS[program]
    modules = {module.name.replace("_", "-") for module in pkgutil.iter_modules(import_module(group.package).__path__)}

    assert set(group.summaries) == modules
