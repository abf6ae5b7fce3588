"""The `triagist` command. Each subcommand is imported only when used, so that it starts quickly."""

from pkgutil import resolve_name
from typing import cast

import click

from bot.errors import UserError

COMMANDS = ("serve", "demo", "doctor", "classify", "extract", "task", "similar", "learn", "backfill")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return cast(click.Command, resolve_name(f"bot.cli.{cmd_name}:{cmd_name}")) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup)
@click.version_option(package_name="triagist")
def main() -> None:
    """Turn issues and notes into typed, routed, ready-to-start work."""
