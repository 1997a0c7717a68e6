import click

from tgu_bridge.pod.roles import ROLES


def read_roles(_: click.Context, __: click.Parameter, text: str | None) -> list[str]:
    named = ROLES if text is None else [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in named if name not in ROLES]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(ROLES)}")
    return [role for role in ROLES if role in named]


@click.command("run")
@click.option("--only", "roles", metavar="ROLE,…", callback=read_roles, help=f"Some of: {', '.join(ROLES)}.")
def command(roles: list[str]) -> None:
    """Run a bridge pod until SIGTERM. Any number may run at once.

    It is set up by TGU_* variables: see docs/configuration.md.
    """
    # Imported here so that --help need not load gRPC, Kafka and FastAPI.
    import uvloop

    from tgu_bridge.logs import configure_logging
    from tgu_bridge.pod.assembly import Pod
    from tgu_bridge.settings import LogSettings, load, refuse_misspelt_variables

    refuse_misspelt_variables()
    configure_logging(load(LogSettings).log_level)
    uvloop.run(Pod(roles).run())
