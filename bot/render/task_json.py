"""What the task commands print for programs."""

from collections import Counter
from dataclasses import fields
from typing import Any, get_args

from bot.render.task_graph import mermaid
from bot.tasks.board import Board
from bot.tasks.checklist import read_items
from bot.tasks.commands import Command, listed, unblocked_by
from bot.tasks.values import Change, Status, Task

Record = dict[str, Any]
_FIELDS = [field.name for field in fields(Task)]


def task_record(task: Task) -> Record:
    return {name: getattr(task, name) for name in _FIELDS}


def result_record(board: Board, command: Command, change: Change) -> Record:
    """`board` is the folder after the change."""
    problems = [{"file": problem.file, "message": problem.message} for problem in board.problems]
    match command.name:
        case "list":
            return {"tasks": _records(listed(board, command.words)), "problems": problems, "skipped": board.skipped}
        case "check":
            return {"ok": not problems, "problems": problems, "skipped": board.skipped}
        case "next":
            return {"task": _details(board, board.next()), "problems": problems}
        case "progress":
            counts = Counter(task.status for task in board.tasks)
            return {
                "counts": {status: counts[status] for status in get_args(Status)},
                "archived": len(board.all_tasks) - len(board.tasks),
                "in_progress": _records(listed(board, "in_progress")),
                "up_next": _records(board.ready),
                "blocked": _records(listed(board, "blocked")),
                "problems": problems,
            }
        case "graph":
            edges = [{"from": other, "to": task.id} for task in board.tasks for other in task.dependencies]
            return {"mermaid": mermaid(board, board.tasks), "edges": edges, "problems": problems}
        case "archive":
            return {"tasks": _records([board.get(task_id) for task_id in change.ids]), "changed": bool(change)}
    task = board.get(change.ids[0])
    record: Record = {"task": _details(board, task)}
    if command.name != "show":
        record["changed"] = bool(change)
    if command.name in ("done", "status") and task.status == "done":
        record |= {"unblocked": _records(unblocked_by(board, task.id)), "next": _details(board, board.next())}
    return record


def _records(tasks: list[Task]) -> list[Record]:
    return [task_record(task) for task in tasks]


def _details(board: Board, task: Task | None) -> Record | None:
    if not task:
        return None
    record: Record = task_record(task) | {"waiting_on": board.waiting_on(task), "criteria": [], "subtasks": []}
    for item in read_items(board.files[task.file]):
        record[item.kind].append({"number": item.number, "text": item.text, "ticked": item.ticked})
    return record | {"content": board.files[task.file]}
