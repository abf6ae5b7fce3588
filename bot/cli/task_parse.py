"""`triagist task parse`: a requirements document becomes task files."""

import json
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

import click

from bot.cli.files import TEXT_FILE, read_text
from bot.cli.task_folder import LocalFolder, checkout_of, folder_options
from bot.errors import UserError
from bot.render.escape import printable
from bot.tasks.adding import add
from bot.tasks.board import Board
from bot.tasks.breakdown.plan import NO_WORK, break_down
from bot.tasks.values import Change, NewTask

Record = dict[str, Any]


@click.command()
@click.argument("file", type=TEXT_FILE, default="-")
@click.option("--yes", "-y", is_flag=True, help="Write the task files without asking.")
@folder_options
def parse(file: TextIO, yes: bool, folder: LocalFolder, as_json: bool) -> None:
    """Break the requirements in FILE, or in standard input, down into tasks."""
    plan = break_down(read_text(file))
    if not plan.tasks:
        raise UserError(NO_WORK)
    tasks = [replace(task, source=_source(file, folder)) for task in plan.tasks]
    before = folder.read()
    records = _records(before, add(before, tasks, datetime.now().astimezone().date()), tasks)
    if not as_json:
        click.echo(printable("\n".join([*map(_shown, records), *plan.remarks])))
    can_ask = not as_json and sys.stdin.isatty()
    written = yes or (can_ask and click.confirm(f"Write these tasks to {folder.path}?"))
    if written:
        tasks = _with_routes(tasks, checkout_of(folder.path) or folder.path)
        _, change = folder.change(lambda board, today: add(board, tasks, today))
        records = _records(before, change, tasks)
    if as_json:
        result = {"tasks": records, "folder": str(folder.path), "written": written, "remarks": plan.remarks}
        click.echo(json.dumps(result, indent=2, ensure_ascii=False))
    elif written:
        count = len(change.after)
        click.echo(f"Wrote {count} task file{'' if count == 1 else 's'} to {folder.path}.")
    else:
        click.echo("Nothing was written." + ("" if can_ask else f" Add --yes to write these tasks to {folder.path}."))


def _with_routes(tasks: list[NewTask], root: Path) -> list[NewTask]:
    # Showing a plan need not wait for these imports.
    from bot.cli.checkout_routing import read_config, read_project
    from bot.tasks.routes import routed

    config = read_config(root).routing
    if not config.enabled:
        return tasks
    project = read_project(root, config)
    return [routed(task, config.policy, project) for task in tasks]


def _source(file: TextIO, folder: LocalFolder) -> str:
    """The same from any working directory, so that a second run refines the tasks of the first."""
    path = Path(getattr(file, "name", "-")).resolve()
    if not path.is_file():
        return "standard input"
    root = checkout_of(folder.path)
    return (
        path.relative_to(root).as_posix() if root and path.is_relative_to(root) else f"{path.parent.name}/{path.name}"
    )


def _records(before: Board, change: Change, tasks: list[NewTask]) -> list[Record]:
    after = before.after(change)
    records = []
    for task_id, new in zip(change.ids, tasks, strict=True):
        task = after.get(task_id)
        names = ("id", "name", "description", "status", "priority", "complexity", "dependencies", "tags", "file")
        record = {name: getattr(task, name) for name in names}
        records.append(
            record | {"criteria": new.criteria, "subtasks": new.subtasks, "new": task_id not in before.by_id}
        )
    return records


def _shown(record: Record) -> str:
    facts = [f"{record['priority']} priority", record["complexity"], ", ".join(record["tags"])]
    if record["dependencies"]:
        facts.append("after " + ", ".join(map(str, record["dependencies"])))
    if not record["new"]:
        facts.append("exists already")
    lines = [
        " · ".join(facts),
        *(f"[ ] {line}" for line in record["criteria"]),
        *(f"- {line}" for line in record["subtasks"]),
    ]
    return f"{record['id']}. {record['name']}\n" + "".join(f"   {line}\n" for line in lines)
