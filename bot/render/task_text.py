"""What the task commands say to people, in a comment and in a terminal."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from bot.render import escape
from bot.render.spans import with_code
from bot.render.task_graph import mermaid
from bot.tasks.actions import naming
from bot.tasks.board import Board
from bot.tasks.checklist import HEADINGS, read_items
from bot.tasks.commands import Command, listed, unblocked_by
from bot.tasks.values import Change, Task, TaskId

_GRAPH_TASKS, _GRAPH_ARROWS = 100, 250  # GitHub draws at most 500 arrows and 50,000 characters
_SHORT_LIST = 10


@dataclass(frozen=True, slots=True)
class Medium:
    words: Callable[[str], str]  # a name or another short text
    sentences: Callable[[str], str]
    id_prefix: str
    command: str
    most: int | None  # lines in one list


def _in_comment(words: str, limit: int) -> str:
    return with_code(escape.printable(words), limit)


TERMINAL = Medium(lambda words: " ".join(words.split()), str, "#", "triagist task", None)
# Not `#3`, which would link an issue.
COMMENT = Medium(partial(_in_comment, limit=120), partial(_in_comment, limit=500), "task ", "/task", 50)


def describe(board: Board, command: Command, change: Change, medium: Medium) -> str:
    """`board` is the folder after the change."""
    report = Report(board, medium)
    match command.name:
        case "list":
            return _paragraphs(report.table(listed(board, command.words)), report.problems())
        case "check":
            return report.problems() or f"No problems in {_count(len(board.all_tasks))}."
        case "next":
            return _paragraphs(report.next(), report.problems())
        case "progress":
            return _paragraphs(report.progress(), report.problems())
        case "graph":
            return report.graph()
        case "archive":
            return f"Archived {medium.words(naming(change.ids))}." if change else "There is nothing to archive."
    task = board.get(change.ids[0])
    match command.name:
        case "show" | "pick":
            return report.details(task, is_brief=command.name == "pick" and medium is COMMENT)
        case "tick":
            ticks = [item.ticked for item in read_items(board.files[task.file])]
            return f"Task {task.id} has {sum(ticks)} of {len(ticks)} items ticked."
        case "add":
            return f"Added {report.named(task)}." if change and not change.before else f"That is {report.named(task)}."
        case "priority":
            return f"Task {task.id} has {task.priority} priority."
    return report.finished(task) if task.status == "done" else f"Task {task.id} is {report.state(task)}."


@dataclass(frozen=True, slots=True)
class Report:
    board: Board
    medium: Medium

    def named(self, task: Task) -> str:
        return f"{self._ids([task.id])}{':' * (self.medium is COMMENT)} {self.medium.words(task.name)}"

    def state(self, task: Task) -> str:
        state = task.status.replace("_", " ")
        if task.status == "in_progress" and task.assignee:
            state += f", taken by {self.medium.words(task.assignee)}"
        if task.is_open and (why := self._why(task)):
            state += f" ({why})"
        return f"{state}, archived" if task.archived else state

    def details(self, task: Task, is_brief: bool) -> str:
        words, sentences = self.medium.words, self.medium.sentences
        facts = [f"Status: {self.state(task)}", *([] if is_brief else self._facts(task))]
        items = read_items(self.board.files[task.file])
        # Not GitHub's checkboxes: ticking one in a comment would not reach the file.
        lines = {item: f"{item.number}. {'☑' if item.ticked else '☐'} {sentences(item.text)}" for item in items}
        lists = [
            self._section(f"**{HEADINGS[kind]}**", [line for item, line in lines.items() if item.kind == kind])
            for kind in ("criteria", "subtasks")
        ]
        said = {text.rstrip(".") for text in (task.name, *(item.text for item in items))}
        description = "" if task.description.rstrip(".") in said else sentences(task.description)
        separator = " · " if self.medium is COMMENT else "\n"
        return _paragraphs(f"**Task {task.id}: {words(task.name)}**", description, separator.join(facts), *lists)

    def _facts(self, task: Task) -> list[str]:
        facts = [f"Priority: {task.priority}"]
        if task.dependencies and not (task.is_open and task.dependencies == tuple(self.board.waiting_on(task))):
            facts.append(f"Depends on: {self._ids(task.dependencies)}")
        facts += [f"Issue: #{task.issue}"] if task.issue else []
        parts = (task.route.get(key, "") for key in ("agent", "tier", "model", "matched_flags"))
        route = ", ".join(part if isinstance(part, str) else ", ".join(part) for part in parts if part)
        extras = {"Tags": ", ".join(task.tags), "Complexity": task.complexity, "Workflow": task.workflow}
        extras |= {"Route": route, "Ticket": task.ticket, "File": task.file}
        return facts + [f"{label}: {self.medium.words(value)}" for label, value in extras.items() if value]

    def next(self) -> str:
        if task := self.board.next():
            waiting = self.board.unblocks[task.id]
            unblocks = f", unblocks {_count(waiting)}" if waiting else ""
            pick = f"`{self.medium.command} pick {task.id}`"
            return f"Next is {self.named(task)} ({task.priority} priority{unblocks}). Start it with {pick}."
        unfinished = [task for task in self.board.tasks if task.is_open]
        if not unfinished:
            return "Every task is finished." if self.board.all_tasks else self._no_tasks()
        lines = [f"- {self.named(task)} is {self.state(task)}" for task in unfinished]
        return self._section("No task is ready.", lines, _SHORT_LIST)

    def finished(self, task: Task) -> str:
        freed = [f"- {self.named(other)}" for other in unblocked_by(self.board, task.id)]
        held = [
            f"- {self.named(other)} ({self._why(other) or 'no reason given'})"
            for other in self.board.tasks
            if other.status == "blocked" and task.id in other.dependencies and not self.board.waiting_on(other)
        ]
        return _paragraphs(
            f"Task {task.id} is done.",
            self._section("Now unblocked:", freed, _SHORT_LIST),
            self._section("No longer waiting for it, but still marked as blocked:", held, _SHORT_LIST),
            self.next(),
        )

    def unticked(self, task: Task) -> str:
        items = [
            item for item in read_items(self.board.files[task.file]) if item.kind == "criteria" and not item.ticked
        ]
        lines = [f"- criterion {item.number}: {self.medium.sentences(item.text)}" for item in items]
        command = self.medium.command
        return _paragraphs(
            self._section(f"Task {task.id} is not done yet. These are unticked:", lines),
            f"Tick them with `{command} tick {task.id} criteria`, or use `{command} done {task.id} --force`.",
        )

    def table(self, tasks: Sequence[Task]) -> str:
        if not tasks:
            return "No task matches." if self.board.all_tasks else self._no_tasks()
        shown = sorted(tasks, key=lambda task: not task.is_open)[: self.medium.most] if self.medium.most else tasks
        rows = [("Task", "Status", "Priority", "Depends on", "Name")]
        for task in shown:
            status = task.status + ", archived" * task.archived
            needs = self.medium.words(", ".join(map(str, task.dependencies)))
            rows.append((str(task.id), status, task.priority, needs, self.medium.words(task.name)))
        if self.medium is COMMENT:
            rows.insert(1, ("--:", "---", "---", "---", "---"))
            table = "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in rows)
            return _paragraphs(table, self._more(len(tasks) - len(shown)))
        widths = [min(max(map(len, column)), 24) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def progress(self) -> str:
        tasks = self.board.tasks
        statuses = Counter(task.status for task in tasks)
        counts = {"Done": statuses["done"], "In Progress": statuses["in_progress"]}
        counts |= {"Pending": statuses["pending"], "Blocked": statuses["blocked"]}
        others = {"Cancelled": statuses["cancelled"], "Archived": len(self.board.all_tasks) - len(tasks)}
        counts |= {label: count for label, count in others.items() if count}
        focus = [f"- [IN PROGRESS] {self.named(task)}" for task in tasks if task.status == "in_progress"]
        ready = [f"- [PENDING] {self.named(task)} ({task.priority})" for task in self.board.ready]
        blocked = [task for task in tasks if task.status == "blocked"]
        waiting = [task for task in tasks if task.status == "pending" and self.board.waiting_on(task)]
        return _paragraphs(
            "## Task Progress",
            "\n".join(f"**{label}**: {_count(count)}" for label, count in counts.items()),
            self._section("### Current Focus", focus),
            self._section("### Up Next (by priority)", ready, _SHORT_LIST),
            self._section("### Blocked", [self._held(task) for task in blocked]),
            self._section("### Waiting on other tasks", [self._held(task) for task in waiting], _SHORT_LIST),
        )

    def graph(self) -> str:
        tasks = self.board.tasks
        if self.medium is TERMINAL:
            return mermaid(self.board, tasks)
        if not tasks:
            return self._no_tasks()
        shown: list[Task] = []
        arrows = 0
        for task in sorted(tasks, key=lambda task: not task.is_open)[:_GRAPH_TASKS]:
            if arrows + len(task.dependencies) <= _GRAPH_ARROWS:
                arrows += len(task.dependencies)
                shown.append(task)
                if len(shown) % 10 == 0 and len(mermaid(self.board, shown)) > 30_000:
                    break
        return _paragraphs(escape.fenced(mermaid(self.board, shown), "mermaid"), self._more(len(tasks) - len(shown)))

    def problems(self) -> str:
        words = self.medium.words
        lines = [f"- {words(problem.file)}: {words(problem.message)}" for problem in self.board.problems]
        heading = f"{len(lines)} problem{'s' * (len(lines) != 1)} in the task folder:"
        return self._section(heading, lines, self.medium.most and _SHORT_LIST)

    def _held(self, task: Task) -> str:
        return f"- {self.named(task)} ({why})" if (why := self._why(task)) else f"- {self.named(task)}"

    def _why(self, task: Task) -> str:
        reasons = [self.medium.words(task.blocked_reason)] if task.status == "blocked" and task.blocked_reason else []
        if waiting := self.board.waiting_on(task):
            reasons.append(f"waiting on {self._ids(waiting)}")
        known = [self.board.by_id[other] for other in waiting if other in self.board.by_id]
        if given_up := [other.id for other in known if not other.is_open]:
            reasons.append(f"{self._ids(given_up)} will not be done")
        return "; ".join(reasons)

    def _ids(self, ids: Sequence[TaskId]) -> str:
        named = ", ".join(self.medium.id_prefix + self.medium.words(str(task_id)) for task_id in ids[:_SHORT_LIST])
        return f"{named} and {len(ids) - _SHORT_LIST} more" if len(ids) > _SHORT_LIST else named

    def _section(self, heading: str, lines: Sequence[str], most: int | None = None) -> str:
        shown = lines[: most or self.medium.most]
        gap = "\n" if heading.startswith("#") or self.medium is TERMINAL else "\n\n"
        return _paragraphs(heading + gap + "\n".join(shown), self._more(len(lines) - len(shown))) if lines else ""

    def _more(self, hidden: int) -> str:
        return f"… and {hidden:,} more." if hidden else ""

    def _no_tasks(self) -> str:
        return f"There are no tasks yet. Create some with `{self.medium.command} parse` or `{self.medium.command} add`."


def _cell(markdown: str) -> str:
    """In a table, a pipe ends the cell even inside a code span."""
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


def _count(tasks: int) -> str:
    return f"{tasks:,} task{'s' * (tasks != 1)}"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
