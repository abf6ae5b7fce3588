"""The task pull request: its body, its commits and our comments about it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from bot.config.place import CONFIG_PATH
from bot.render import escape
from bot.render.spans import with_code
from bot.tasks.actions import naming
from bot.tasks.board import Board
from bot.tasks.checklist import read_items
from bot.tasks.ids import id_in_name
from bot.tasks.merging import file_name
from bot.tasks.reading import read_entry
from bot.tasks.values import Change, Task

T = TypeVar("T")

TITLE = "Update task files"
ROWS = 100
_SKIPS_CI = re.compile(r"\[(?=[^\]]*(?:skip|ci\]))", re.IGNORECASE)  # as [skip ci] in a task's name would


def body(before: Board, after: Board, folder: str, moves: Mapping[str, int]) -> str:
    earlier_ids = {new: id_in_name(name, any_prefix=True) for name, new in moves.items()}

    def row(task: Task) -> str:
        what = ", ".join(_differences(before, after, task)) or "edited"
        if isinstance(task.id, int) and task.id not in before.by_id and earlier_ids.get(task.id):
            what += f" (was task {earlier_ids[task.id]}, until another task took that id)"
        return f"| {task.id} | {f'#{task.issue}' if task.issue else ''} | {escape.text(task.name, 100)} | {what} |"

    changed = [task for task in after.all_tasks if before.files.get(task.file) != after.files[task.file]]
    if not changed:
        return "No task differs from the default branch any more, so this can be closed."
    return (
        f"| Task | Issue | Name | Change |\n|--:|---|---|---|\n{_lines(changed, row)}\n\n"
        f"Triagist gathers every change to the task files in {escape.code(folder)} here. Merge whenever you like, or "
        "push to this branch. Closing drops the changes, and reopening restores them.\n\n"
        f"<sub>In `{CONFIG_PATH}`, `tasks.folder` moves the files and `tasks.enabled` switches them off.</sub>"
    )


def commit_message(change: Change, who: str, issue: int | None) -> str:
    subject = _SKIPS_CI.sub("[\u2060", escape.inert(escape.shorten(_headline(change), 72)))
    return f"{subject}\n\nAsked for by {who}{f' in issue {issue}' if issue else ''}." if who else subject


def merge_message(default_branch: str) -> str:
    return f"Merge {escape.inert(default_branch)} into the task changes"


def link(tasks: Sequence[Task], pull: int) -> str:
    file = f" ({escape.code(file_name(tasks[0].file))})" if len(tasks) == 1 else ""
    return f"{naming(tuple(task.id for task in tasks))}{file} in #{pull}"


def dropped(changes: Sequence[Change]) -> str:
    lines = _lines(changes, lambda change: f"- {escape.text(_headline(change), 200)}")
    listed = f"these changes are dropped:\n\n{lines}" if changes else "its changes are dropped."
    return f"This was closed without merging, so {listed}\n\nReopen this pull request to restore them."


def restored_in(pull: int | None) -> str:
    newer = f"#{pull}" if pull else "the newer task pull request"
    return (
        f"The dropped changes are restored in {newer}, so that task changes stay in one pull request. "
        "Any commits that people pushed here remain on this branch."
    )


def folder_moved(folder: str) -> str:
    return (
        f"The task folder is now {escape.code(folder)}, so these changes go into a new pull request. "
        "Any commits that people pushed here remain on this branch."
    )


def fault(cause: str | None) -> str:
    if cause is None:
        return "The task pull request can be written again, and the changes that waited are on their way."
    return (
        f"⚠️ Task changes cannot reach their pull request. {with_code(cause)} They are kept, and Triagist keeps trying."
    )


def no_task(cause: str) -> str:
    return f"This issue's task file was not written. {with_code(cause)} Then `/task add` writes it."


def _headline(change: Change) -> str:
    tasks = (read_entry(path, text).task for path, text in islice(change.after.items(), 8))
    names = "; ".join(task.name for task in tasks if task)
    return f"{change.summary}: {names}" if names else change.summary


def _differences(before: Board, after: Board, task: Task) -> Iterator[str]:
    old = before.by_id.get(task.id)
    if old is None:
        yield "new"
    if task.status != (old.status if old else "pending"):
        taker = f" ({escape.text(task.assignee, 40)})" if task.status == "in_progress" and task.assignee else ""
        yield task.status.replace("_", " ") + taker
    if task.archived != bool(old and old.archived):
        yield "archived" if task.archived else "restored"
    if old and task.priority != old.priority:
        yield f"{task.priority} priority"
    if old and task.workflow != old.workflow:
        yield f"workflow {escape.text(task.workflow or 'removed', 40)}"
    ticks = [item.ticked for item in read_items(after.files[task.file])]
    if sum(ticks) != (sum(item.ticked for item in read_items(before.files[old.file])) if old else 0):
        yield f"{sum(ticks)} of {len(ticks)} ticked"


def _lines(things: Sequence[T], line: Callable[[T], str]) -> str:
    more = f"\n\n… and {len(things) - ROWS:,} more." if len(things) > ROWS else ""
    return "\n".join(map(line, things[:ROWS])) + more
