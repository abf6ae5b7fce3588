"""`triagist doctor`"""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import TextIO

import click

from bot.cli.arguments import repository_name
from bot.cli.files import TEXT_FILE, read_text
from bot.doctor.finding import Finding
from bot.errors import UserError
from bot.render.escape import printable

_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "failed": ("✗", "red")}
_NAME_WIDTH = 15


@click.command()
@click.argument("repository", required=False)
@click.option("--config", type=TEXT_FILE, help="Check only this config file. It needs no credentials.")
@click.option("--schema", is_flag=True, help="Print the config's JSON Schema, for an editor.")
@click.option("--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
def doctor(repository: str | None, config: TextIO | None, schema: bool, form: str) -> None:
    """Check the installation, and say how to mend it.

    With REPOSITORY (OWNER/NAME), also that repository and its config. Exits with 1 if a check fails.
    """
    # The checks are slow to import, and `triagist --help` does not need them.
    from bot.config.schema import config_schema
    from bot.doctor.config import check_config

    if sum(map(bool, (repository, config, schema))) > 1:
        raise click.UsageError("Give only one of REPOSITORY, --config and --schema.")
    if schema:
        click.echo(config_schema(), nl=False)
        return
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        findings.append(finding)
        if form == "text":
            _print(finding)

    if config:
        report(check_config(read_text(config), "The file"))
    else:
        asyncio.run(_examine(repository_name(repository) if repository else None, report))
    if form == "json":
        click.echo(json.dumps({"checks": [asdict(finding) for finding in findings]}))
    if any(finding.status == "failed" for finding in findings):
        raise SystemExit(1)


async def _examine(repository: str | None, report: Callable[[Finding], None]) -> None:
    from bot.doctor import local, remote
    from bot.settings import Settings, from_environment

    try:
        settings = from_environment(Settings)
    except UserError as error:
        report(Finding("Settings", "failed", str(error), local.MEND_SETTINGS))
        return
    for finding in (local.check_options(settings), local.check_data_dir(settings), *local.check_database(settings)):
        report(finding)
    async for finding in remote.check_github(settings, repository):
        report(finding)


def _print(finding: Finding) -> None:
    mark, colour = _MARKS[finding.status]
    lines = [*finding.detail.splitlines(), *([f"→ {finding.fix}"] if finding.fix else [])]
    text = f"\n{'':{_NAME_WIDTH + 2}}".join(map(printable, lines))
    click.echo(f"{click.style(mark, fg=colour)} {finding.check:{_NAME_WIDTH}}{text}")
