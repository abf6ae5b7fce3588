"""`triagist task`: the task commands on a local folder."""

import json
from collections.abc import Callable
from datetime import date
from pkgutil import resolve_name
from typing import cast

import click

from bot.cli.task_folder import LocalFolder, folder_options
from bot.errors import UserError
from bot.render.escape import printable
from bot.render.task_json import result_record
from bot.render.task_text import TERMINAL, Report, describe
from bot.tasks.actions import UntickedCriteria
from bot.tasks.board import Board
from bot.tasks.commands import Command, execute, id_from, priority_from, usual_name
from bot.tasks.values import Change, NewTask


class TaskGroup(click.Group):
    """Imports `parse`, which needs a model, only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["parse", *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := usual_name(cmd_name, TERMINAL.command)) == "parse":
            return cast(click.Command, resolve_name("bot.cli.task_parse:parse"))
        return self.commands.get(name)


@click.group(cls=TaskGroup)
def task() -> None:
    """Plan and track work in a folder of task files."""


force_option = click.option("--force", is_flag=True, help="Go ahead despite unticked criteria, a taker or a block.")
pending_option = click.option("--pending", is_flag=True, help="Fetch the task pull request and include what is in it.")


def reading(command: Callable[..., None]) -> Callable[..., None]:
    return pending_option(folder_options(command))


@task.command("list")
@click.argument("which", nargs=-1)
@reading
def list_(which: tuple[str, ...], folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """List the tasks. WHICH is a status, ready, archived or all."""
    _read(Command("list", words=" ".join(which)), folder, as_json, pending)


@task.command("next")
@reading
def next_(folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """Recommend the task to start next."""
    _read(Command("next"), folder, as_json, pending)


@task.command()
@click.argument("task_id")
@reading
def show(task_id: str, folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """Show a task with its numbered criteria and subtasks."""
    _read(Command("show", task_id), folder, as_json, pending)


@task.command()
@reading
def progress(folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """Report what is done, under way, next and blocked."""
    _read(Command("progress"), folder, as_json, pending)


@task.command()
@reading
def graph(folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """Print the dependencies as a Mermaid diagram."""
    _read(Command("graph"), folder, as_json, pending)


@task.command()
@reading
def check(folder: LocalFolder, as_json: bool, pending: bool) -> None:
    """Fail on cycles, duplicate ids, missing dependencies and unreadable files."""
    if not pending and not folder.path.is_dir():
        raise UserError(f"There is no task folder at {folder.path}.")
    if _read(Command("check"), folder, as_json, pending).problems:
        raise SystemExit(1)


@task.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--description", default="")
@click.option("--priority", default="medium", help="high, medium or low.", show_default=True)
@click.option("--depends-on", multiple=True, metavar="IDS", help="Ids of tasks that come first, such as 1,2.")
@click.option("--tag", "--tags", "tags", multiple=True)
@click.option("--criterion", "criteria", multiple=True, help="An acceptance criterion. Repeat it for more.")
@click.option("--subtask", "subtasks", multiple=True)
@folder_options
def add(
    name: tuple[str, ...],
    description: str,
    priority: str,
    depends_on: tuple[str, ...],
    tags: tuple[str, ...],
    criteria: tuple[str, ...],
    subtasks: tuple[str, ...],
    folder: LocalFolder,
    as_json: bool,
) -> None:
    """Add a task."""
    new = NewTask(
        " ".join(name),
        description,
        criteria,
        subtasks,
        tags=tuple(",".join(tags).split(",")),
        priority=priority_from(priority),
        dependencies=tuple(map(id_from, " ".join(depends_on).replace(",", " ").split())),
    )
    _write(Command("add", new=new), folder, as_json)


@task.command()
@click.argument("task_id", default="next")
@click.option(
    "--as",
    "who",
    envvar=["LOGNAME", "USER", "USERNAME"],
    default="someone",
    help="Who takes it.  [default: your login name]",
)
@force_option
@folder_options
def pick(task_id: str, who: str, force: bool, folder: LocalFolder, as_json: bool) -> None:
    """Take a task and start it. Without an id, take the next one."""
    _write(Command("pick", task_id, force=force, who=who), folder, as_json)


@task.command()
@click.argument("task_id")
@force_option
@folder_options
def done(task_id: str, force: bool, folder: LocalFolder, as_json: bool) -> None:
    """Mark a task as done, if its acceptance criteria are ticked."""
    _write(Command("done", task_id, force=force), folder, as_json)


@task.command()
@click.argument("task_id")
@click.argument("reason", nargs=-1)
@folder_options
def block(task_id: str, reason: tuple[str, ...], folder: LocalFolder, as_json: bool) -> None:
    """Mark a task as blocked, and say why."""
    _write(Command("block", task_id, " ".join(reason)), folder, as_json)


@task.command()
@click.argument("task_id")
@click.argument("status", nargs=-1)
@force_option
@folder_options
def status(task_id: str, status: tuple[str, ...], force: bool, folder: LocalFolder, as_json: bool) -> None:
    """Set a task to pending, in_progress, done, blocked or cancelled."""
    _write(Command("status", task_id, " ".join(status), force=force), folder, as_json)


@task.command()
@click.argument("task_id")
@click.argument("priority")
@folder_options
def priority(task_id: str, priority: str, folder: LocalFolder, as_json: bool) -> None:
    """Set a task's priority to high, medium or low."""
    _write(Command("priority", task_id, priority), folder, as_json)


@task.command()
@click.argument("task_id")
@click.argument("items", nargs=-1)
@click.option("--undo", is_flag=True, help="Untick them.")
@folder_options
def tick(task_id: str, items: tuple[str, ...], undo: bool, folder: LocalFolder, as_json: bool) -> None:
    """Tick criteria and subtasks. ITEMS is 1,3-5, an item's words, criteria, subtasks or all."""
    _write(Command("tick", task_id, " ".join(items), undo=undo), folder, as_json)


@task.command()
@click.argument("task_id", default="done")
@folder_options
def archive(task_id: str, folder: LocalFolder, as_json: bool) -> None:
    """Move a task to the archive. Without an id, move every finished task."""
    _write(Command("archive", task_id), folder, as_json)


def _read(command: Command, folder: LocalFolder, as_json: bool, pending: bool) -> Board:
    board = folder.read()
    if pending:
        from bot.cli.task_branch import with_pending  # keeps git out of the usual path

        board = with_pending(folder.path, board)
    _print(board, command, execute(board, command, date.min), as_json)
    return board


def _write(command: Command, folder: LocalFolder, as_json: bool) -> None:
    try:
        board, change = folder.change(lambda board, today: execute(board, command, today))
    except UntickedCriteria as stop:
        raise UserError(printable(Report(stop.board, TERMINAL).unticked(stop.task))) from stop
    _print(board, command, change, as_json)


def _print(board: Board, command: Command, change: Change, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(result_record(board, command, change)))
    else:
        click.echo(printable(describe(board, command, change, TERMINAL)))
