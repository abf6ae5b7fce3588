"""The life cycle of a task. Each action checks its rules and returns the smallest change that does the job."""

from collections.abc import Iterable, Mapping
from datetime import date

from bot.errors import UserError
from bot.tasks.board import Board
from bot.tasks.checklist import choose, read_items, set_ticks
from bot.tasks.document import parse, remove_field, set_field
from bot.tasks.reading import read_entry
from bot.tasks.spellings import WORDS, plain, spelled_like
from bot.tasks.values import ARCHIVE, Change, Priority, Status, Task, TaskId

_UPDATED = {"created": "updated", "Created": "Updated", "CREATED": "UPDATED"}


class UntickedCriteria(UserError):
    def __init__(self, board: Board, task: Task) -> None:
        super().__init__(f"Task {task.id} has unticked acceptance criteria.")
        self.board, self.task = board, task


def pick(board: Board, task_id: TaskId, who: str, today: date, force: bool = False) -> Change:
    task = board.get(task_id)
    if not task.is_open:
        raise UserError(f"Task {task_id} is {'archived' if task.archived else task.status}. Set it to pending first.")
    if task.status == "in_progress" and not force:
        taker = f", taken by {task.assignee}" if task.assignee else ""
        raise UserError(f"Task {task_id} is already in progress{taker}. Add `--force` to take it over.")
    if task.status == "blocked" and not force:
        reason = f" ({task.blocked_reason})" if task.blocked_reason else ""
        raise UserError(f"Task {task_id} is blocked{reason}. Add `--force` to start it anyway.")
    text = remove_field(_with_status(board, task, "in_progress"), "blocked_reason")
    if task.assignee != who:
        current = parse(text).field("assignee")
        text = set_field(text, "assignee", [who] if current and isinstance(current.value, list) else who)
    return edited(board, task, text, f"Start task {task_id}", today)


def finish(board: Board, task_id: TaskId, today: date, force: bool = False) -> Change:
    task = board.get(task_id)
    items = read_items(board.files[task.file])
    unticked = any(item.kind == "criteria" and not item.ticked for item in items)
    if unticked and task.status != "done" and not force:
        raise UntickedCriteria(board, task)
    return edited(board, task, _with_status(board, task, "done"), f"Finish task {task_id}", today)


def block(board: Board, task_id: TaskId, reason: str, today: date) -> Change:
    task = board.get(task_id)
    reason = " ".join(reason.split())
    if not reason:
        raise UserError(f"Say why task {task_id} is blocked, as in: block {task_id} waiting for the API key")
    if not task.is_open:
        raise UserError(f"Task {task_id} is {'archived' if task.archived else task.status}, so nothing blocks it.")
    text = _with_status(board, task, "blocked")
    if reason != task.blocked_reason:
        text = set_field(text, "blocked_reason", reason)
    return edited(board, task, text, f"Block task {task_id}", today)


def set_status(board: Board, task_id: TaskId, status: Status, today: date, force: bool = False) -> Change:
    """An open status also brings a task back from the archive."""
    if status == "done":
        return finish(board, task_id, today, force)
    task = board.get(task_id)
    text = _with_status(board, task, status)
    if status != "blocked" and task.status == "blocked":
        text = remove_field(text, "blocked_reason")
    if status == "pending" and task.status == "in_progress" and task.assignee:
        text = remove_field(text, "assignee")
    path = task.file if status == "cancelled" else _outside_archive(task.file)
    return edited(board, task, text, f"Set task {task_id} to {status}", today, path)


def set_priority(board: Board, task_id: TaskId, priority: Priority, today: date) -> Change:
    task = board.get(task_id)
    text = board.files[task.file]
    if priority != task.priority or board.entries[task.file].problem:
        text = set_field(text, "priority", spelled_like(parse(text).scalar("priority"), priority))
    return edited(board, task, text, f"Set the priority of task {task_id} to {priority}", today)


def tick(board: Board, task_id: TaskId, wanted: str, today: date, ticked: bool = True) -> Change:
    task = board.get(task_id)
    text = board.files[task.file]
    text = set_ticks(text, choose(read_items(text), wanted), ticked)
    return edited(board, task, text, f"{'Tick' if ticked else 'Untick'} items of task {task_id}", today)


def archive(board: Board, task_ids: Iterable[TaskId], today: date) -> Change:
    changes = [
        edited(board, task, board.files[task.file], "", today, None if task.archived else f"{ARCHIVE}/{task.file}")
        for task in map(board.get, task_ids)
    ]
    return combined("Archive", changes)


def close_issue(board: Board, issue: int, completed: bool, today: date) -> Change:
    task_ids = [task.id for task in board.of_issue(issue) if task.is_open and task.id in board.by_id]
    if completed:
        return combined("Finish", [finish(board, task_id, today, force=True) for task_id in task_ids])
    return archive(board, task_ids, today)


def reopen_issue(board: Board, issue: int, earlier: Mapping[TaskId, Status], today: date) -> Change:
    """`earlier` has the status of each task that closing the issue changed. An issue's only task always comes back."""
    tasks = [task for task in board.of_issue(issue) if task.id in board.by_id]
    changes = [
        set_status(board, task.id, earlier.get(task.id, "pending"), today)
        for task in tasks
        if not task.is_open and (task.id in earlier or len(tasks) == 1)
    ]
    return combined("Restore", changes)


def combined(verb: str, changes: list[Change]) -> Change:
    """Changes to different tasks, as one."""
    ids = tuple(task_id for change in changes for task_id in change.ids)
    return Change(
        f"{verb} {naming(ids)}",
        {path: text for change in changes for path, text in change.before.items()},
        {path: text for change in changes for path, text in change.after.items()},
        ids,
    )


def naming(ids: tuple[TaskId, ...]) -> str:
    more = f" and {len(ids) - 8} more" if len(ids) > 8 else ""
    return f"task{'s' * (len(ids) != 1)} {', '.join(map(str, ids[:8]))}{more}"


def edited(board: Board, task: Task, text: str, summary: str, today: date, path: str | None = None) -> Change:
    """The change that gives a task this text and place, stamped with the day."""
    before, path = board.files[task.file], path or task.file
    if (text, path) == (before, task.file):
        return Change(summary, {}, {}, (task.id,))
    if path != task.file and path in board.files:
        raise UserError(f"Task {task.id} cannot move to {path}: another file is there.")
    if read_entry(path, text).task:
        text = _stamped(text, today)
    if not read_entry(path, text).task:
        raise UserError(f"{task.file} uses YAML that cannot be edited safely. Make this change by hand.")
    return Change(summary, {task.file: before}, {path: text}, (task.id,))


def _with_status(board: Board, task: Task, status: Status) -> str:
    text = board.files[task.file]
    if status == task.status:
        return text
    return set_field(text, "status", spelled_like(parse(text).scalar("status"), status))


def _stamped(text: str, today: date) -> str:
    document, day = parse(text), today.isoformat()
    if document.field("updated"):
        return text if document.scalar("updated").startswith(day) else set_field(text, "updated", day)
    created = document.field("created")
    if not created:
        return text
    return set_field(text, "updated", day, new_key=_UPDATED.get(created.key[:7], "updated") + created.key[7:])


def _outside_archive(path: str) -> str:
    return "/".join(part for part in path.split("/") if plain(part) not in WORDS["archive_folders"])
