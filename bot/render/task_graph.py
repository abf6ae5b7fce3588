"""The dependency graph as a Mermaid diagram."""

import re
from collections.abc import Sequence

from bot.render.escape import shorten
from bot.tasks.board import Board
from bot.tasks.values import Task, TaskId

_COLOURS = {
    "done": "fill:#dafbe1,stroke:#1a7f37",
    "in_progress": "fill:#ddf4ff,stroke:#0969da",
    "pending": "fill:#f6f8fa,stroke:#59636e",
    "blocked": "fill:#ffebe9,stroke:#cf222e",
    "cancelled": "fill:#f6f8fa,stroke:#59636e,stroke-dasharray:4",
    "missing": "fill:#fff8c5,stroke:#9a6700,stroke-dasharray:4",
}
_MEANINGFUL = re.compile(r"[^\w .,()/'+=?!-]")


def mermaid(board: Board, tasks: Sequence[Task]) -> str:
    """These tasks and what they depend on. An arrow points from a task to the one that waits for it."""
    shown = dict.fromkeys([*(task.id for task in tasks), *(other for task in tasks for other in task.dependencies)])
    nodes = {task_id: f"t{task_id}" if isinstance(task_id, int) else f"n{place}" for place, task_id in enumerate(shown)}
    states = {task_id: board.by_id[task_id].status if task_id in board.by_id else "missing" for task_id in shown}
    return "\n".join(
        [
            "flowchart LR",
            *(f'  {node}["{_label(board, task_id)}"]:::{states[task_id]}' for task_id, node in nodes.items()),
            *(f"  {nodes[other]} --> {nodes[task.id]}" for task in tasks for other in task.dependencies),
            *(
                f"  classDef {state} {look},color:#1f2328"
                for state, look in _COLOURS.items()
                if state in states.values()
            ),
        ]
    )


def _label(board: Board, task_id: TaskId) -> str:
    task = board.by_id.get(task_id)
    words = f"{shorten(task.name, 60)} ({task.status.replace('_', ' ')})" if task else "(missing or unreadable)"
    return ": ".join(_MEANINGFUL.sub(lambda match: f"#{ord(match[0])};", part) for part in (f"Task {task_id}", words))
