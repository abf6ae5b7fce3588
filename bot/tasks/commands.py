"""The task commands, the same for a comment and for the command line."""

import re
from dataclasses import dataclass, replace
from datetime import date

from bot.errors import UserError
from bot.tasks import actions
from bot.tasks.adding import add, link_issue
from bot.tasks.board import Board
from bot.tasks.ids import parse_id
from bot.tasks.spellings import plain, read_priority, read_status
from bot.tasks.values import Change, NewTask, Priority, Status, Task, TaskId

READING = ("list", "next", "show", "progress", "graph", "check")
WRITING = ("pick", "done", "block", "add", "status", "priority", "tick", "archive")

_OTHER_NAMES = {"start": "pick", "take": "pick", "finish": "done", "complete": "done", "create": "add", "new": "add"}
# For these, the nearest name would do the opposite.
_UNDOING = {
    "untick": "tick ID ITEMS --undo",
    **dict.fromkeys(("unblock", "unpick", "unarchive", "undone", "reopen"), "status ID pending"),
}
_SEVERAL = re.compile(r"\S*\d(?:, ?| | and | & )(?:task )?#?\d", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    target: str = ""  # an id as typed; `next` for pick; `done` for archive; empty for the issue's task
    words: str = ""  # the reason, status, priority, items to tick, or what to list
    force: bool = False
    undo: bool = False
    new: NewTask | None = None
    who: str = ""
    issue: int | None = None  # whose task it means, without an id
    is_on_github: bool = False  # where `#3` is an issue


def usual_name(typed: str, program: str) -> str:
    if (name := typed.lower()) in _UNDOING:
        raise UserError(f"There is no `{program} {name}`. Use `{program} {_UNDOING[name]}`.")
    return _OTHER_NAMES.get(name, name)


def execute(board: Board, command: Command, today: date) -> Change:
    """What the command changes. For one that only reads, `ids` holds the tasks to show."""
    command = _with_named_target(board, command)
    match command.name:
        case "list":
            return Change("", {}, {}, tuple(task.id for task in listed(board, command.words)))
        case "next":
            return Change("", {}, {}, tuple(task.id for task in board.ready[:1]))
        case "show":
            return Change("", {}, {}, (_target(board, command),))
        case "add" if command.new:
            return link_issue(board, command.new, today) if command.new.issue else add(board, [command.new], today)
        case "pick":
            return actions.pick(board, _target(board, command), command.who, today, command.force)
        case "done":
            return actions.finish(board, _target(board, command), today, command.force)
        case "block":
            return actions.block(board, _target(board, command), command.words, today)
        case "status":
            return actions.set_status(board, _target(board, command), status_from(command.words), today, command.force)
        case "priority":
            return actions.set_priority(board, _target(board, command), priority_from(command.words), today)
        case "tick":
            return actions.tick(board, _target(board, command), command.words, today, not command.undo)
        case "archive" if command.target.lower() == "done":
            finished = [task.id for task in board.tasks if not task.is_open and task.id in board.by_id]
            return actions.archive(board, finished, today)
        case "archive":
            return actions.archive(board, [_target(board, command)], today)
    return Change("", {}, {})


def listed(board: Board, which: str) -> list[Task]:
    match plain(which):
        case "":
            return board.tasks
        case "all":
            return board.all_tasks
        case "archive" | "archived":
            return [task for task in board.all_tasks if task.archived]
        case "ready":
            return board.ready
    status = status_from(which)
    return [task for task in board.tasks if task.status == status]


def with_extras(own: NewTask, typed: NewTask) -> NewTask:
    """An issue's own task, with what was typed beside `add`."""
    return replace(
        own,
        description=typed.description.strip() or own.description,
        notes=typed.notes,
        criteria=own.criteria + typed.criteria,
        tags=own.tags + typed.tags,
        priority=own.priority if typed.priority == "medium" else typed.priority,
        dependencies=typed.dependencies,
    )


def unblocked_by(board: Board, task_id: TaskId) -> list[Task]:
    return [task for task in board.ready if task_id in task.dependencies]


def id_from(written: str) -> TaskId:
    if (task_id := parse_id(written, with_series=True)) is None:
        raise UserError(f'"{written[:40]}" is not a task id. An id is a number, such as 3.')
    return task_id


def status_from(written: str) -> Status:
    if status := read_status(written):
        return status
    raise UserError(_unknown("status", written, "pending, in_progress, done, blocked or cancelled"))


def priority_from(written: str) -> Priority:
    if priority := read_priority(written):
        return priority
    raise UserError(_unknown("priority", written, "high, medium or low"))


def _unknown(what: str, written: str, choices: str) -> str:
    return f'"{written[:40]}" is not a {what}. Use {choices}.' if written else f"Say which {what}: {choices}."


def _with_named_target(board: Board, command: Command) -> Command:
    """In "block AUTH-12 no key", only the folder can tell an id from the start of a reason."""
    first, _, rest = command.words.partition(" ")
    if command.target or not rest or command.name not in WRITING or first.isalpha() or not first[:1].isalpha():
        return command
    ids = {parse_id(first, with_series) for with_series in (True, False)}
    tasks = (board.by_id[task_id] for task_id in ids if task_id is not None and task_id in board.by_id)
    if any(isinstance(task.id, str) or first.lower() in task.file.lower() for task in tasks):
        return replace(command, target=first, words=rest)
    return command


def _target(board: Board, command: Command) -> TaskId:
    if command.target.lower() == "next":
        if task := board.next():
            return task.id
        raise UserError("No task is ready: none is pending with all its dependencies done.")
    if _SEVERAL.match(command.target):
        raise UserError(f"`{command.name}` takes one task at a time.")
    if command.target:
        task_id = id_from(command.target)
        if command.is_on_github and command.target.startswith("#") and isinstance(task_id, int):
            linked = tuple(task.id for task in board.of_issue(task_id))
            if linked and linked != (task_id,):
                raise UserError(f"Issue {task_id} has {actions.naming(linked)}. Write a task's id without the `#`.")
        return board.get(task_id).id
    if command.issue is None:
        raise UserError(f"Say which task, as in `{command.name} 3`.")
    tasks = board.of_issue(command.issue)
    tasks = [task for task in tasks if task.is_open] or tasks
    if not tasks:
        raise UserError("This issue has no task. Give a task's id, or create one with `/task add`.")
    if len(tasks) > 1:
        raise UserError(f"This issue has {actions.naming(tuple(task.id for task in tasks))}. Say which one you mean.")
    return board.get(tasks[0].id).id
