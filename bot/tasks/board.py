"""A whole task folder: its tasks, what is wrong with it, and what to do next."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from bot.errors import UserError
from bot.tasks.ids import id_order, parse_id, whole_number
from bot.tasks.reading import Entry, read_entry
from bot.tasks.values import PRIORITIES, Change, Files, Problem, Task, TaskId


class Board:
    def __init__(self, files: Files, last_id: int = 0) -> None:
        """`last_id` is the highest id that was ever given out, if that is known from elsewhere."""
        self.files = files
        self.entries = {path: read_entry(path, files[path]) for path in sorted(files)}
        self._has_series = _has_series(files, self.entries)
        if self._has_series:
            self.entries = {path: read_entry(path, files[path], True) for path in self.entries}
        self.all_tasks = sorted(
            (entry.task for entry in self.entries.values() if entry.task), key=lambda task: id_order(task.id)
        )
        self.tasks = [task for task in self.all_tasks if not task.archived]
        self.paths_of: dict[TaskId, list[str]] = {}
        for path, entry in self.entries.items():
            if entry.ids:
                self.paths_of.setdefault(entry.ids[0], []).append(path)
        self.by_id = {task.id: task for task in self.all_tasks if len(self.paths_of[task.id]) == 1}
        self._last_id = last_id

    @cached_property
    def next_id(self) -> int:
        """Above every id in sight. A missing dependency counts too, or a new task would take over its meaning."""
        taken = [task_id for entry in self.entries.values() for task_id in entry.ids]
        wanted = [task_id for task in self.all_tasks for task_id in task.dependencies]
        return max([self._last_id, *map(whole_number, taken + wanted)]) + 1

    @property
    def skipped(self) -> list[str]:
        return [path for path, entry in self.entries.items() if not entry.task and not entry.problem]

    def after(self, change: Change) -> "Board":
        kept = {path: text for path, text in self.files.items() if path not in change.before}
        return Board({**kept, **change.after}, self._last_id) if change else self

    def get(self, task_id: TaskId) -> Task:
        """Where the folder has only one series, `auth-1` is task 1."""
        if task_id not in self.paths_of and (plain_id := parse_id(str(task_id), self._has_series)) is not None:
            task_id = plain_id
        if task := self.by_id.get(task_id):
            return task
        paths = self.paths_of.get(task_id, [])
        if len(paths) > 1:
            raise UserError(f"Several files have the id {task_id}: {', '.join(paths[:5])}. Give each its own id first.")
        if paths:
            raise UserError(f"Task {task_id} cannot be read. In {paths[0]}, {self.entries[paths[0]].problem}.")
        raise UserError(f"There is no task {task_id}.")

    def of_issue(self, number: int) -> list[Task]:
        return self._by_issue.get(number, [])

    @cached_property
    def _by_issue(self) -> dict[int | None, list[Task]]:
        found: dict[int | None, list[Task]] = {}
        for task in self.all_tasks:
            found.setdefault(task.issue, []).append(task)
        return found

    def waiting_on(self, task: Task) -> list[TaskId]:
        """Its dependencies that are not done. One that is missing, unreadable or given up is not done."""
        return [other for other in task.dependencies if other not in self.by_id or self.by_id[other].status != "done"]

    @cached_property
    def ready(self) -> list[Task]:
        """Pending tasks whose dependencies are done: by priority, then by how many wait for them, then by id."""
        pending = (task for task in self.tasks if task.status == "pending" and task.id in self.by_id)
        return sorted(
            (task for task in pending if not self.waiting_on(task)),
            key=lambda task: (PRIORITIES.index(task.priority), -self.unblocks[task.id]),
        )

    def next(self) -> Task | None:
        return self.ready[0] if self.ready else None

    @cached_property
    def unblocks(self) -> dict[TaskId, int]:
        """For each open task, how many open tasks wait for it, directly or through others."""
        graph = {task.id: task.dependencies for task in self.by_id.values() if task.is_open}
        waiting: dict[TaskId, int] = defaultdict(int)  # sets of tasks, as bits
        counts = {}
        for place, task_id in enumerate(reversed(walk(graph)[0])):
            followers = waiting.pop(task_id, 0)
            counts[task_id] = followers.bit_count()
            for other in graph[task_id]:
                if other in graph:
                    waiting[other] |= followers | 1 << place
        return counts

    @cached_property
    def cycles(self) -> list[list[TaskId]]:
        return walk({task.id: task.dependencies for task in self.tasks})[1]

    @cached_property
    def problems(self) -> list[Problem]:
        found = [Problem(path, entry.problem) for path, entry in self.entries.items() if entry.problem]
        for task_id, paths in self.paths_of.items():
            if len(paths) > 1:
                found += [Problem(path, f"duplicate id {task_id}, also in {paths[path == paths[0]]}") for path in paths]
        for task in self.tasks:
            found += [
                Problem(task.file, f"missing dependency: there is no task {other}")
                for other in task.dependencies
                if other not in self.paths_of
            ]
        for cycle in self.cycles:
            found.append(Problem(self.paths_of[cycle[0]][0], f"dependency cycle: {' → '.join(map(str, cycle))}"))
        return sorted(found, key=lambda problem: problem.file)


def _has_series(files: Files, entries: Mapping[str, Entry]) -> bool:
    """Whether prefixes tell tasks apart, as in AUTH-001 and UI-001."""
    sharing = defaultdict(list)
    for path, entry in entries.items():
        if entry.task:
            sharing[entry.task.id].append(path)
    return any(
        len({read_entry(path, files[path], True).ids[0] for path in paths} - {task_id}) > 1
        for task_id, paths in sharing.items()
        if len(paths) > 1
    )


def walk(graph: Mapping[TaskId, Sequence[TaskId]]) -> tuple[list[TaskId], list[list[TaskId]]]:
    """The nodes with dependencies first, and cycles that share no node. Without recursion, as chains can be long."""
    order: list[TaskId] = []
    cycles: list[list[TaskId]] = []
    seen: set[TaskId] = set()
    in_cycle: set[TaskId] = set()
    path: dict[TaskId, int] = {}
    stack: list[Iterable[TaskId]] = [iter(graph)]
    while stack:
        for node in stack[-1]:
            if node in path and node not in in_cycle and next(reversed(path)) not in in_cycle:
                cycles.append([*list(path)[path[node] :], node])
                in_cycle.update(cycles[-1])
            if node in graph and node not in seen:
                seen.add(node)
                path[node] = len(path)
                stack.append(iter(graph[node]))
                break
        else:
            stack.pop()
            if path:
                order.append(path.popitem()[0])
    return order, cycles
