"""`triagist backfill`: classify the issues that were open before the bot came."""

import asyncio
import json
import os
from collections import Counter
from contextlib import aclosing
from dataclasses import asdict

import click
from pydantic import AliasChoices, Field, SecretStr
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.backfill.plan import Action, Step
from bot.backfill.session import SHARE_OF_LIMITS, Backlog, pace, patiently
from bot.cli.arguments import repository_name
from bot.errors import UserError
from bot.github.api import Api, PersonalToken, RepoApi
from bot.github.app import GitHubApp
from bot.github.connection import Connection
from bot.github.errors import GitHubError, NotFound
from bot.render.escape import printable, shorten
from bot.settings import Settings, from_environment

_OUTCOMES: dict[Action, str] = {
    "label": "would be labelled",
    "labelled": "labelled",
    "unsure": "below high confidence",
    "has-label": "already labelled",
    "left": "left to people",
    "ignored": "ignored",
}


class BackfillSettings(Settings):
    token: SecretStr | None = Field(None, validation_alias=AliasChoices("GH_TOKEN", "GITHUB_TOKEN"))


@click.command()
@click.argument("repository")
@click.option("--apply", is_flag=True, help="Add the high-confidence labels. Run it again to resume.")
@click.option("--limit", type=click.IntRange(1), help="Only the newest N open issues.")
@click.option("--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
def backfill(repository: str, apply: bool, limit: int | None, form: str) -> None:
    """Classify the issues that are already open.

    Shows what would be labelled in REPOSITORY (OWNER/NAME). Uses GITHUB_TOKEN, or else the App's credentials.
    A public repository can be previewed with neither.
    """
    full_name = repository_name(repository)
    try:
        steps = asyncio.run(_run(_settings(), full_name, apply, limit))
    except GitHubError as error:
        raise UserError(_explained(error, full_name, apply)) from error
    if form == "json":
        click.echo(json.dumps({"issues": [asdict(step) for step in steps]}))
    else:
        _print(steps)


def _settings() -> BackfillSettings:
    """The command may be run in anyone's checkout, whose files must not choose where the user's token goes."""
    settings = from_environment(BackfillSettings)
    is_own_token = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN")
    is_usual = settings.github_api_url == Settings.model_fields["github_api_url"].default
    if is_own_token and not is_usual and not os.environ.get("GITHUB_API_URL"):
        raise UserError(
            f"A file in this folder sets GITHUB_API_URL to {settings.github_api_url!r}. "
            "To send your token there, set GITHUB_API_URL in the environment too."
        )
    return settings


async def _run(settings: BackfillSettings, full_name: str, apply: bool, limit: int | None) -> list[Step]:
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)

    async def wait(seconds: float, reason: str) -> None:
        console.print(f"Waiting {_duration(seconds)}: {reason}.")
        await asyncio.sleep(seconds)

    connection = Connection(settings.github_api_url, settings.github_timeout_seconds)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    try:
        api = await patiently(wait, lambda: _api(connection, settings, full_name, apply))
        api.pace = pace(settings.writes_per_minute, settings.writes_per_hour)
        backlog = await Backlog.open(api, full_name, wait)
        if apply:
            backlog.check_writable()
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            steps: list[Step] = []
            reading = progress.add_task("Classifying", total=min(backlog.size, limit or backlog.size))
            async with aclosing(backlog.steps()) as found:
                async for step in found:
                    steps.append(step)
                    progress.advance(reading)
                    if len(steps) == limit:
                        break
            progress.remove_task(reading)
            if apply and (due := [step for step in steps if step.action == "label"]):
                hourly = int(settings.writes_per_hour * SHARE_OF_LIMITS)
                console.print(f"Labelling {len(due)}, at most {hourly} an hour. Run it again to resume after a stop.")
                for step in progress.track(due, description="Labelling"):
                    await backlog.apply(step)
        return steps
    finally:
        await connection.close()


async def _api(connection: Connection, settings: BackfillSettings, full_name: str, apply: bool) -> Api:
    if settings.token:
        return Api(connection, PersonalToken(settings.token.get_secret_value().strip()))
    if settings.app_id:
        app = GitHubApp(connection, settings.app_id, settings.read_private_key())
        try:
            return app.installation((await RepoApi(app.api, full_name).get("/installation"))["id"])
        except NotFound as error:
            raise UserError(f"The App is not installed on {full_name}. Install it, or set GITHUB_TOKEN.") from error
    if apply:
        raise UserError("--apply needs GITHUB_TOKEN, or the App's APP_ID and PRIVATE_KEY.")
    return Api(connection, PersonalToken(None))


def _explained(error: GitHubError, full_name: str, apply: bool) -> str:
    if error.status == 401:
        return "GitHub does not accept the credentials. Check GITHUB_TOKEN, or APP_ID and PRIVATE_KEY."
    if error.status in (403, 404):
        needs = "read its contents and write its issues" if apply else "read its contents and issues"
        return f"{error}\nCheck the name {full_name}, and that GITHUB_TOKEN may {needs}."
    return str(error)


def _print(steps: list[Step]) -> None:
    for step in steps:
        if step.action in ("label", "labelled", "unsure"):
            title = shorten(printable(step.title), 80)
            mark = " " if step.action == "unsure" else "+"
            line = f"{mark} {'#' + str(step.number):>7}  {step.task_type:14} {step.confidence:3}%  {title}"
            click.secho(line, dim=step.action == "unsure")
    counts = Counter(step.action for step in steps)
    outcomes = ", ".join(f"{counts[action]} {words}" for action, words in _OUTCOMES.items() if counts[action])
    click.echo(f"\nOpen issues: {len(steps)}. {outcomes}." if steps else "No open issues.")
    for label, count in Counter(step.label for step in steps if step.action in ("label", "labelled")).most_common():
        click.echo(f"+ {count:7}  {label}")
    if counts["label"]:
        click.echo("Nothing was changed. With --apply, the issues marked + get their label, and no comment.")


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
